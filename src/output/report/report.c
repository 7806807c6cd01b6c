/* The output of --report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/report/report.h"

bool
report_check (const struct output_job *job, struct failure *why)
{
  (void) job;
  (void) why;
  return true;
}

unsigned
report_needs (const struct output_options *options)
{
  (void) options;
  return 0;
}

bool
report_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--report is not built yet");
}
