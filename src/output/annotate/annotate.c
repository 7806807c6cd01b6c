/* The output of --annotate.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/annotate/annotate.h"

bool
annotate_check (const struct output_job *job, struct failure *why)
{
  (void) job;
  (void) why;
  return true;
}

unsigned
annotate_needs (const struct output_options *options)
{
  (void) options;
  return 0;
}

bool
annotate_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--annotate is not built yet");
}
