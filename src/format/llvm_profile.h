/* The output of --llvm-profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_LLVM_PROFILE_H
#define FORMAT_LLVM_PROFILE_H 1

#include "output/output.h"

extern bool llvm_profile_write (const struct output_job *job,
				struct failure *why);

#endif
