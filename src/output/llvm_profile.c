/* The output of --llvm-profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/llvm_profile.h"

bool
llvm_profile_write (const struct output_job *job, struct failure *why)
{
  (void) job;
  return fail (why, 0, "--llvm-profile is not built yet");
}
