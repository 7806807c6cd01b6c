/* When the totals of a profile came about, within a budget.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_TIMES_H
#define PROFILE_TIMES_H 1

#include "profile/series.h"
#include "util/vector.h"

/* The bytes that the series of a run may take.  Those of saved profiles may take more, so that
   each keeps the ticks that it has.  */
#define TIMES_BUDGET ((size_t) 24 << 20)
#define TIMES_SAVED_BUDGET (4 * TIMES_BUDGET)

/* Why there are no samples at some times.  Files have these numbers.  */
enum times_gap
{
  /* Their weights are dropped records, throttlings, and nanoseconds.  */
  GAP_LOST,
  GAP_THROTTLED,
  GAP_PAUSED,
  GAPS
};

/* Over the budget, ticks are merged in pairs.  That is done a few series at a time, so as not to hold
   up the reading of samples; so a series may have shorter ticks than SHIFT says.  */
struct times
{
  unsigned shift;
  /* The clock's reading at the start; an earlier first moment moves it.  */
  uint64_t origin;
  /* No moment ends later than the tick that has this time.  */
  uint64_t length_ns;
  /* For each total of the profile; each adds up to its figure.  */
  VECTOR (struct series) totals;
  struct series gaps[GAPS];

  size_t budget;
  size_t memory;
  /* How many of TOTALS may have shorter ticks, and the bytes of those that may be read now.  */
  size_t unswept;
  size_t credit;
};

/* Return times with no moments.  Release them with times_end, which accepts NULL.  */
extern struct times *times_begin (size_t budget);
extern void times_end (struct times *times);

/* Return the stretch between two readings of the clock; at least a nanosecond.  */
extern struct stretch times_between (struct times *times, uint64_t from,
				     uint64_t to);

/* Return the series of the total at INDEX, which moves when a later one is first asked for.  */
extern struct series *times_of (struct times *times, size_t index);

/* The rest change a SERIES of TIMES, or one of the caller's that is to count against the
   budget until times_clear.  TIMES may be NULL, and then they do nothing.  */

extern void times_add (struct times *times, struct series *series,
		       struct moment moment);
extern void times_remove (struct times *times, struct series *series,
			  struct moment moment);
extern void times_clear (struct times *times, struct series *series);

/* Add the moments of SHAPE, which is no series of TIMES and has some weight, with their
   weights scaled to make up WEIGHT.  */
extern void times_add_scaled (struct times *times, struct series *series,
			      const struct series *shape, uint64_t weight);

/* Return WANTED with each end moved to the nearest tick, so that adjacent stretches stay so.  One
   that would be empty then is a tick long.  */
extern struct stretch times_round (const struct times *times,
				   struct stretch wanted);

#endif
