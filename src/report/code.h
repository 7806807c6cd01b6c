/* What machine code adds to a report: unused functions and static calls.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_CODE_H
#define REPORT_CODE_H 1

#include "output/output.h"

/* A call between two locations.  */
struct code_call
{
  uint32_t from;
  uint32_t to;
};

struct code
{
  /* A copy of the profile that has more functions, with no samples.  */
  struct profile *profile;
  VECTOR (struct code_call) calls;
};

/* Fill *CODE with what OPTIONS ask for in the objects of PROFILE.  With WARN, say
   which cannot be read.  Release it with code_end, which accepts all zeros.

   Of the system's libraries, which have thousands of functions, only those that
   were sampled are looked at, unless there is an --only.  */
extern void code_begin (struct code *code, const struct profile *profile,
			const struct output_options *options, bool warn);
extern void code_end (struct code *code);

#endif
