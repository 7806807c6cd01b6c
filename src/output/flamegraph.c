/* The output of --flamegraph.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/flamegraph.h"

bool
flamegraph_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--flamegraph is not built yet");
}
