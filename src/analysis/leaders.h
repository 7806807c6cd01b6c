/* The few hottest functions, with their totals and who calls them most.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_LEADERS_H
#define ANALYSIS_LEADERS_H 1

#include "analysis/favourites.h"

#define LEADERS_LIMIT 10

struct leader
{
  uint32_t function;
  uint64_t self;
  uint64_t total;
  /* The function under which it has most of its self weight.  Recursion is looked through.  */
  struct favourite caller;
};

/* Fill LEADERS, the heaviest first, from the selection PROFILE, which has names, and return their
   number.  With INLINES, inlined functions count by themselves.  These are the figures of
   hottest.h, but every run ends with them, and so few need no call tree.  */
extern size_t leaders_find (const struct profile *profile, bool inlines,
			    struct leader leaders[LEADERS_LIMIT]);

#endif
