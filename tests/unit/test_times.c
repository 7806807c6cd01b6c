/* Packed times against a plain table of milliseconds.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include "profile/select.h"

#define TOTALS 20
#define LENGTH 4000

/* What each total has in each millisecond.  */
static struct figure table[TOTALS][LENGTH];

static struct profile *
begin (size_t budget)
{
  struct profile *profile = profile_begin ();
  profile->times = times_begin (budget);
  profile->times->origin = 0;
  profile_add_metric (profile, &(struct metric){ .name = "first" });
  profile_add_metric (profile, &(struct metric){ .name = "second" });
  memset (table, 0, sizeof table);
  return profile;
}

/* Totals come in pairs, which differ in their metric.  */
static struct total
total_at (struct profile *profile, uint32_t number, struct figure figure)
{
  bool is_folded;
  uint32_t task
      = profile_task (profile, &(struct task){ "a", "a", .rank = RANK_NONE });
  uint32_t location = profile_location (
      profile, profile_object (profile, OBJECT_FILE, "/a", NULL, 0),
      number / 2);
  return (struct total){
    task, profile_stack (profile, task, &location, 1, &is_folded), number % 2,
    .figure = figure
  };
}

/* Samples of any weight and waits of any length, mostly in order.  */
static void
fill (struct profile *profile, uint64_t random)
{
  for (uint64_t i = 0; i < 6000; i++)
    {
      uint32_t number = draw (&random, TOTALS);
      uint64_t from = (i / 2 + draw (&random, 50)) * NS_PER_MS
		      + draw (&random, NS_PER_MS);
      uint64_t to
	  = from
	    + (number % 4 < 2 ? 0
			      : 1 + draw (&random, 2U << draw (&random, 27)));
      struct figure figure
	  = to != from ? (struct figure){ 0, to - from }
		       : (struct figure){ 1, 1000 + draw (&random, 2) };
      profile_add_timed (profile, total_at (profile, number, figure), from,
			 to);
      if (to == from)
	figure_add (&table[number][from / NS_PER_MS], figure);
      for (uint64_t next; from < to; from = next)
	{
	  next = MIN (from - from % NS_PER_MS + NS_PER_MS, to);
	  table[number][from / NS_PER_MS].weight += next - from;
	}
    }
}

/* Check a selection against the table, and return its stretch.  */
static struct stretch
check (const struct profile *profile, uint32_t first_metric,
       struct stretch wanted)
{
  const struct profile *selected
      = select_begin (profile, &(struct selection){ .stretch = wanted });
  struct stretch got = selected->stretch;
  struct figure found[TOTALS] = { 0 };
  uint64_t weight = 0;
  VECTOR_FOREACH (total, &selected->totals)
    found[2 * profile->locations.items[profile_leaf (profile, total)].vaddr
	  + first_metric]
	= total->figure;
  for (size_t number = first_metric; number < TOTALS; number += 2)
    {
      struct figure sum = { 0 };
      for (uint64_t ms = got.from / NS_PER_MS;
	   ms < MIN (got.to / NS_PER_MS, LENGTH); ms++)
	figure_add (&sum, table[number][ms]);
      assert_memory_equal (&found[number], &sum, sizeof sum);
      weight += sum.weight;
    }
  assert_int_equal (selected->metric->weight, weight);
  select_end (selected);
  return got;
}

static void
check_adjacent (const struct profile *profile, uint32_t first_metric,
		uint64_t random)
{
  uint64_t tick_ns = moment_tick_ns (profile->times->shift);
  struct stretch wanted = { 0 };
  for (uint64_t end = 0; end < LENGTH * NS_PER_MS; wanted.from = wanted.to)
    {
      wanted.to = wanted.from + tick_ns + draw (&random, 300 * NS_PER_MS);
      struct stretch got = check (profile, first_metric, wanted);
      assert_int_equal (got.from, end);
      assert_in_range (got.to + tick_ns, wanted.to, wanted.to + 2 * tick_ns);
      end = got.to;
    }
}

static void
an_ordinary_run_keeps_milliseconds (void **state UNUSED)
{
  for (uint64_t seed = 1; seed <= 5; seed++)
    {
      struct profile *profile = begin (TIMES_BUDGET);
      fill (profile, seed);
      assert_int_equal (profile->times->shift, 0);
      check_adjacent (profile, 0, seed);
      profile_keep_metrics (profile, (bool[]){ false, true });
      check_adjacent (profile, 1, seed);
      profile_end (profile);
    }
}

static void
over_the_budget_ticks_grow_and_figures_stay (void **state UNUSED)
{
  for (size_t budget = 4000; budget < 24000; budget += 4000)
    {
      struct profile *profile = begin (budget);
      fill (profile, budget);
      assert_in_range (profile->times->shift, 1, 9);
      assert_in_range (profile->times->memory, 1, budget + budget / 8);
      size_t memory = 0;
      VECTOR_FOREACH (series, &profile->times->totals)
	memory += series_memory (series);
      assert_int_equal (profile->times->memory, memory);
      check_adjacent (profile, 0, budget);

      struct stretch got
	  = check (profile, 0, (struct stretch){ 1000000001, 1000000002 });
      assert_int_equal (got.to - got.from,
			moment_tick_ns (profile->times->shift));
      assert_in_range (1000000001, got.from, got.to);
      profile_end (profile);
    }
}

static void
a_sample_that_moves_keeps_its_time (void **state UNUSED)
{
  struct profile *profile = begin (TIMES_BUDGET);
  struct figure figure = { 1, 700 };
  fill (profile, 1);
  for (uint64_t ms = 0; ms < LENGTH; ms += 7)
    {
      struct total total = total_at (profile, 0, figure);
      profile_add_timed (profile, total, ms * NS_PER_MS, 0);
      profile_move_total (profile, &total, ms * NS_PER_MS,
			  total_at (profile, 4, figure).stack);
      figure_add (&table[4][ms], figure);
    }
  check_adjacent (profile, 0, 1);
  profile_end (profile);
}

static void
scaled_weights_keep_their_times (void **state UNUSED)
{
  struct profile *profile = begin (TIMES_BUDGET);
  fill (profile, 1);
  profile_scale (profile, 0, 3);
  for (size_t number = 0; number < TOTALS; number += 2)
    for (size_t ms = 0; ms < LENGTH; ms++)
      table[number][ms].weight *= 3;
  check_adjacent (profile, 0, 1);
  profile_end (profile);
}

static void
a_stretch_has_its_own_losses (void **state UNUSED)
{
  struct profile *profile = begin (TIMES_BUDGET);
  fill (profile, 1);
  profile->run.lost = 500;
  profile_add_gap (profile, GAP_LOST, 500, NS_PER_SECOND, 2 * NS_PER_SECOND);
  for (uint64_t half = 0; half < 6; half++)
    {
      struct stretch stretch
	  = { half * NS_PER_SECOND / 2, (half + 1) * NS_PER_SECOND / 2 };
      const struct profile *selected
	  = select_begin (profile, &(struct selection){ .stretch = stretch });
      assert_int_equal (selected->run.lost, half / 2 == 1 ? 250 : 0);
      assert_int_equal (selected->run.duration_ns, NS_PER_SECOND / 2);
      select_end (selected);
    }
  profile_end (profile);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    cmocka_unit_test (an_ordinary_run_keeps_milliseconds),
    cmocka_unit_test (over_the_budget_ticks_grow_and_figures_stay),
    cmocka_unit_test (a_sample_that_moves_keeps_its_time),
    cmocka_unit_test (scaled_weights_keep_their_times),
    cmocka_unit_test (a_stretch_has_its_own_losses),
  };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
