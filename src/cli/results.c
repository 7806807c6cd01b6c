/* Checking and writing all the chosen outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/results.h"

#include "output/symbolize.h"
#include "util/log.h"

bool
results_open (struct options *options, struct failure *why)
{
  for (size_t i = 0; i < options->destinations.count; i++)
    if (!destination_open (&options->destinations.items[i], &options->output,
			   why))
      return false;
  return true;
}

void
results_name (const struct options *options, struct profile *profile,
	      struct binaries *binaries)
{
  binaries->may_download = true;
  if ((options->needs & NEED_SYMBOLS) != 0)
    symbolize (profile, (options->needs & NEED_LINES) != 0);
}

bool
results_write (const struct options *options, const struct profile *profile,
	       struct binaries *binaries)
{
  struct output_job job = { .options = &options->output,
			    .profile = profile,
			    .binaries = binaries };
  bool ok = true;
  for (size_t i = 0; i < options->destinations.count; i++)
    {
      struct failure why;
      if (!destination_write (&options->destinations.items[i], job, &why))
	{
	  log_error ("%s", why.message);
	  ok = false;
	}
    }
  return ok;
}
