/* The output of --gprofng.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/gprofng.h"

bool
gprofng_check (const struct output_job *job, struct failure *why)
{
  (void) job;
  (void) why;
  return true;
}

bool
gprofng_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--gprofng is not built yet");
}
