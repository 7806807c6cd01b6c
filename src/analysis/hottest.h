/* The figures of each function, and who calls it most.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_HOTTEST_H
#define ANALYSIS_HOTTEST_H 1

#include "analysis/calltree.h"
#include "analysis/favourites.h"

struct hottest
{
  /* For each function.  */
  struct calltree_sum *sums;
  /* The caller under which each has most of its self weight.  Recursion is looked through.  */
  struct favourites callers;
};

/* Fill *HOTTEST from the selection PROFILE, which has names.  With INLINES, inlined functions count by
   themselves.  Release it with hottest_end.  */
extern void hottest_begin (struct hottest *hottest,
			   const struct profile *profile, bool inlines);
extern void hottest_end (struct hottest *hottest);

#endif
