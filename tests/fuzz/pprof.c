/* Fuzz the pprof reader, and the outputs with what it lets through.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <assert.h>

#include "cli/outputs.h"
#include "format/pprof/read.h"
#include "profile/copy.h"
#include "profile/select.h"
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
  assert (copy->metric->weight == profile->metric->weight);
  assert (copy->metric->samples == profile->metric->samples);
  profile_end (copy);
}

static void
write_outputs (const struct profile *profile, bool with_details)
{

  struct output_options options
      = { .inlines = with_details, .threads = with_details };
  struct binaries *binaries = binaries_begin (&access_live);
  for (size_t i = 0; i < output_format_count; i++)
    {
      /* Those that use folders, or look for sources, are left out.  */
      const struct output_format *format = output_formats[i];
      if (format->target == TO_FOLDER || format->target == TO_TREE
	  || (format->serves & SERVES_ANNOTATION) != 0
	  || ((format->needs & NEED_STACKS) != 0 && profile->is_flat))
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
      if (strcmp (format->name, "pprof") == 0)
	check_copy (profile, bytes, size);
      free (bytes);
    }
  binaries_end (binaries);
}

static void
write_timed (struct profile *profile, const struct selection *selection)
{
  symbolize (profile, true);
  const struct profile *selected = select_begin (profile, selection);
  write_outputs (selected, false);
  select_end (selected);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  struct failure why;
  struct profile *part = profile_begin ();
  part->times = times_begin (size % 3 != 0 ? TIMES_SAVED_BUDGET : 256);
  pprof_is_likely (data, size);
  if (pprof_read (data, size, "input", part, &why))
    {
      struct selection some
	  = { .stretch = { size % 7 * NS_PER_MS, size * NS_PER_MS } };
      if (part->times != NULL && some.stretch.from < some.stretch.to)
	write_timed (part, &some);
      const struct profile *selected
	  = select_begin (part, &(struct selection){ 0 });
      struct profile *sum = copy_profile (selected, true);
      select_end (selected);
      symbolize (sum, true);
      selected = select_begin (sum, &(struct selection){ 0 });
      write_outputs (selected, size % 2 != 0);
      select_end (selected);
      profile_end (sum);
    }
  profile_end (part);
  return 0;
}
