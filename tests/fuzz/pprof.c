/* Fuzz the pprof reader, and the outputs with what it lets through.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <assert.h>

#include "cli/outputs.h"
#include "format/pprof/read.h"
#include "profile/copy.h"
#include "symbolize/symbolize.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Whatever we write, we must read again with the same totals.  */
static void
check_copy (const struct profile *profile, const char *bytes, size_t size)
{
  struct failure why;
  struct profile *copy = profile_begin ();
  if (!pprof_read ((const unsigned char *) bytes, size, "copy", copy, &why))
    {
      fprintf (stderr, "%s\n", why.message);
      abort ();
    }
  assert (copy->weight == profile->weight);
  assert (copy->samples == profile->samples);
  profile_end (copy);
}

static void
write_outputs (const struct profile *profile, bool with_details)
{
  static const char *const names[]
      = { "pprof",  "flamegraph",   "folded",
	  "report", "symbol-order", "llvm-profile" };
  struct output_options options
      = { .inlines = with_details, .threads = with_details };
  struct binaries *binaries = binaries_begin (&access_live);
  for (size_t i = 0; i < COUNT_OF (names); i++)
    {
      const struct output_format *format = output_format_called (names[i]);
      if ((format->needs & NEED_STACKS) != 0 && !profile_has_stacks (profile))
	continue;
      char *bytes;
      size_t size;
      struct failure why;
      struct output_job job
	  = { .options = &options,
	      .argument = format->target == TO_FILE ? "-" : NULL,
	      .binaries = binaries,
	      .profile = profile,
	      .stream = open_memstream (&bytes, &size) };
      format->write (&job, &why);
      fclose (job.stream);
      if (i == 0)
	check_copy (profile, bytes, size);
      free (bytes);
    }
  binaries_end (binaries);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct failure why;
  struct profile *part = profile_begin ();
  pprof_is_likely (data, size);
  if (pprof_read (data, size, "input", part, &why))
    {
      struct copier copier = { .from = part, .to = profile_begin () };
      copy_header (&copier);
      copy_all (&copier);
      copier_end (&copier);
      symbolize (copier.to, true);
      write_outputs (copier.to, size % 2 != 0);
      profile_end (copier.to);
    }
  profile_end (part);
  return 0;
}
