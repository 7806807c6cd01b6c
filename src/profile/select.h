/* Selecting from a profile what the outputs are to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_SELECT_H
#define PROFILE_SELECT_H 1

#include "profile/elide.h"
#include "profile/filter.h"

struct selection
{
  /* One that the profile has.  */
  uint32_t metric;
  /* Whether to leave out the idle threads, unless there are no others.  */
  bool without_idle;
  /* Whether to end a stack that has a state at the call which led to it from outside
     the C library and the kernel, for outputs that need an address.  */
  bool by_address;
  enum elision elision;
  /* Unless its TO is zero, the only times to have; times_round tells which those come to.  The
     profile must have times then.  */
  struct stretch stretch;
  /* Borrowed, and it must outlive the selection.  It sees the stacks before any elision.  */
  struct filter filter;
};

/* Return the part of WHOLE that SELECTION asks for: a profile of one metric, with
   the rest in OTHERS.  Its totals are in the order of their stacks, but a flat profile's totals of
   anyone come last, by location.  It shares the tables of code, tasks and
   stacks, so it cannot be added to, and WHOLE must not change before
   select_end, which accepts NULL.  */
extern const struct profile *select_begin (const struct profile *whole,
					   const struct selection *selection);
extern void select_end (const struct profile *selected);

/* Return the same part as SELECTED, which must outlive it, with just another of its metrics.  Release
   it with select_end.  */
extern const struct profile *select_other (const struct profile *selected,
					   uint32_t metric);

/* Return the moments of TOTAL, or of GAP, in SELECTED, which has times.  They count from the
   start of its stretch.  Release them with series_clear.  */
extern struct series select_moments (const struct profile *selected,
				     const struct total *total);
extern struct series select_gaps (const struct profile *selected,
				  enum times_gap gap);

/* Return how long the stretch of SELECTED, which has times, lasts within the run.  */
extern uint64_t select_length (const struct profile *selected);

/* Return a sentence on what part of the whole SELECTED is; or NULL if it has all times, tasks and stacks.  The caller frees it.  */
extern char *select_describe (const struct profile *selected);

/* Return whether SELECTED leaves out some times.  */
static inline bool
select_is_timed (const struct profile *selected)
{
  return selected->stretch.to != UINT64_MAX;
}

/* Return STACK of PROFILE as BY_ADDRESS ends it.  Where all its code is the runtime's, that is at
   the innermost.  */
extern uint32_t select_caller (const struct profile *profile, uint32_t stack);

static inline uint32_t
select_metric (const struct profile *selected)
{
  return (uint32_t) (selected->metric - selected->metrics.items);
}

#endif
