/* When a thread did one thing, noted at every switch.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/timesheet.h"

static void
add (struct times *times, struct timesheet *sheet, struct stretch stretch,
     uint64_t ns)
{
  if (ns != 0)
    times_add (times, &sheet->series,
	       (struct moment){ stretch, .figure.weight = ns });
}

const struct series *
timesheet_series (struct times *times, struct timesheet *sheet)
{
  if (sheet->ns != 0)
    add (times, sheet, times_between (times, sheet->from, sheet->from),
	 sheet->ns);
  sheet->ns = 0;
  return &sheet->series;
}

void
timesheet_add_slowly (struct times *times, struct timesheet *sheet,
		      uint64_t from, uint64_t to)
{
  uint64_t ns = to - from;
  struct stretch stretch = times_between (times, from, to);
  uint64_t last = moment_tick_of (stretch.to - 1, times->shift)
		  * moment_tick_ns (times->shift);
  uint64_t in_last = stretch.from < last ? MIN (stretch.to - last, ns) : ns;
  timesheet_series (times, sheet);
  add (times, sheet, (struct stretch){ stretch.from, last }, ns - in_last);

  /* The origin stays where it is from now on.  */
  times->length_ns = MAX (times->length_ns, last + 1);
  sheet->from = times->origin + last;
  sheet->to = sheet->from + moment_tick_ns (times->shift);
  sheet->ns = in_last;
}

void
timesheet_clear (struct times *times, struct timesheet *sheet)
{
  times_clear (times, &sheet->series);
  sheet->ns = 0;
}
