/* When a thread did one thing, noted at every switch.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_TIMESHEET_H
#define COLLECT_TIMESHEET_H 1

#include "profile/times.h"

/* A series of nanoseconds, with those of the last tick kept apart, so that most notes are just an
   addition.  All zeros is an empty one; release it with timesheet_clear.  Where TIMES is NULL, it
   stays empty.  */
struct timesheet
{
  /* A tick, as the clock reads, and the time in it that SERIES lacks.  */
  uint64_t from;
  uint64_t to;
  uint64_t ns;
  struct series series;
};

extern void timesheet_add_slowly (struct times *times, struct timesheet *sheet,
				  uint64_t from, uint64_t to);

/* Note the time between two readings of the clock.  */
static inline void
timesheet_add (struct times *times, struct timesheet *sheet, uint64_t from,
	       uint64_t to)
{
  if (from >= sheet->from && to <= sheet->to)
    sheet->ns += to - from;
  else if (times != NULL)
    timesheet_add_slowly (times, sheet, from, to);
}

/* Return all that SHEET has; that is its own.  */
extern const struct series *timesheet_series (struct times *times,
					      struct timesheet *sheet);
extern void timesheet_clear (struct times *times, struct timesheet *sheet);

#endif
