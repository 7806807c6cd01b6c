/* The output of --pprof.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/pprof.h"

bool
pprof_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--pprof is not built yet");
}
