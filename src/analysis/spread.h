/* How the time of each function differs between the ranks of a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_SPREAD_H
#define ANALYSIS_SPREAD_H 1

#include "profile/profile.h"

struct spread
{
  uint64_t sum;
  uint64_t least;
  uint64_t greatest;
  /* The lowest ranks that have those.  */
  int32_t least_rank;
  int32_t greatest_rank;
  /* How many ranks in a row, from the first, have weight here.  */
  uint32_t unbroken;
};

struct spreads
{
  /* Those that have samples, in rising order.  */
  VECTOR (int32_t) ranks;
  uint64_t rankless_weight;
  /* One for each function, and a last for them all.  */
  struct spread *self;
  struct spread *total;
};

/* Fill *SPREADS from the selection PROFILE and return true, if that has several
   ranks.  With INLINES, inlined functions count by themselves.  Release it with
   spread_end.  */
extern bool spread_begin (struct spreads *spreads,
			  const struct profile *profile, bool inlines);
extern void spread_end (struct spreads *spreads);

#endif
