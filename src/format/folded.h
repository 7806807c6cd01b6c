/* Folded stacks: one line for each distinct stack.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_FOLDED_H
#define FORMAT_FOLDED_H 1

#include "output/output.h"

extern bool folded_write (const struct output_job *job, struct failure *why);

#endif
