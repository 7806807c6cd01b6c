/* When the totals of a profile came about, within a budget.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/times.h"

/* The bytes of series that are given longer ticks for each moment that is added.  */
#define SWEEP_BYTES 256

/* With so few ticks, series take little more than their totals do.  */
#define FEWEST_TICKS 8

struct times *
times_begin (size_t budget)
{
  struct times *times = xmalloc (sizeof *times);
  *times = (struct times){ .origin = UINT64_MAX, .budget = budget };
  return times;
}

void
times_end (struct times *times)
{
  if (times == NULL)
    return;
  VECTOR_FOREACH (series, &times->totals)
    series_clear (series);
  for (size_t i = 0; i < GAPS; i++)
    series_clear (&times->gaps[i]);
  free (times->totals.items);
  free (times);
}

struct stretch
times_between (struct times *times, uint64_t from, uint64_t to)
{
  if (times->length_ns == 0)
    times->origin = MIN (times->origin, from);
  from
      = MIN (MAX (from, times->origin) - times->origin, MOMENT_TIME_LIMIT / 2);
  to = MIN (MAX (to, times->origin) - times->origin, MOMENT_TIME_LIMIT / 2);
  return (struct stretch){ from, MAX (to, from + 1) };
}

struct series *
times_of (struct times *times, size_t index)
{
  while (times->totals.count <= index)
    VECTOR_ADD (&times->totals, .small.size = 0);
  return &times->totals.items[index];
}

static void
keep_to_budget (struct times *times)
{
  if (times->unswept == 0 && times->memory > times->budget
      && moment_tick_of (times->length_ns, times->shift) > FEWEST_TICKS)
    {
      times->shift++;
      times->unswept = times->totals.count;
      times->credit = 0;
    }
  for (times->credit += SWEEP_BYTES; times->unswept != 0; times->unswept--)
    {
      struct series *series = times_of (times, times->unswept - 1);
      size_t before = series_memory (series);
      if (times->credit < sizeof *series + before)
	return;
      times->credit -= sizeof *series + before;
      if (before != 0)
	series_coarsen (series, times->shift);
      times->memory += series_memory (series) - before;
    }
}

void
times_add (struct times *times, struct series *series, struct moment moment)
{
  if (times == NULL)
    return;
  times->memory -= series_memory (series);
  series_add (series, times->shift, moment);
  times->memory += series_memory (series);

  /* A moment from a series ends with its tick, which may be after the run.  */
  uint64_t tick_ns = moment_tick_ns (times->shift);
  times->length_ns = MAX (
      times->length_ns,
      moment_tick_of (moment.stretch.to - 1, times->shift) * tick_ns + 1);
  keep_to_budget (times);
}

void
times_remove (struct times *times, struct series *series, struct moment moment)
{
  if (times == NULL)
    return;
  times->memory -= series_memory (series);
  series_remove (series, moment);
  times->memory += series_memory (series);
}

void
times_clear (struct times *times, struct series *series)
{
  if (times == NULL)
    return;
  times->memory -= series_memory (series);
  series_clear (series);
}

void
times_add_scaled (struct times *times, struct series *series,
		  const struct series *shape, uint64_t weight)
{
  uint64_t whole = series_sum (shape, STRETCH_ALL).weight;
  uint64_t passed = 0;
  uint64_t given = 0;
  SERIES_FOREACH (each, shape)
    {
      passed += each.moment.figure.weight;
      each.moment.figure.weight = figure_share (weight, passed, whole) - given;
      given += each.moment.figure.weight;
      times_add (times, series, each.moment);
    }
}

/* The last tick is mostly cut short by the end of the run.  */
static uint64_t
nearest_tick (const struct times *times, uint64_t time)
{
  uint64_t tick_ns = moment_tick_ns (times->shift);
  time += time < times->length_ns ? tick_ns / 2 : tick_ns - 1;
  return time - time % tick_ns;
}

struct stretch
times_round (const struct times *times, struct stretch wanted)
{
  uint64_t tick_ns = moment_tick_ns (times->shift);
  uint64_t from = MIN (wanted.from, MOMENT_TIME_LIMIT);
  uint64_t to = MIN (wanted.to, MOMENT_TIME_LIMIT);
  struct stretch got
      = { nearest_tick (times, from), nearest_tick (times, to) };
  if (got.from == got.to)
    {
      got.from = (from + to) / 2 / tick_ns * tick_ns;
      got.to = got.from + tick_ns;
    }
  return got;
}
