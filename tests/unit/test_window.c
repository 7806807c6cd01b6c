/* The window of a live view against a plain table, while the stacks around it are forgotten.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include "profile/carry.h"
#include "profile/window.h"

#define SECONDS 200
#define DEPTH 4
#define LOCATIONS 50

/* A sum that changes if any weight goes to another stack or task.  */
static uint64_t
fingerprint (const struct profile *profile, struct total total)
{
  uint64_t hash = profile->tasks.items[total.task].pid;
  AUTO_FREE struct locations stack = { 0 };
  profile_unfold (profile, total.stack, &stack);
  VECTOR_FOREACH (location, &stack)
    hash = hash * 1000003 + *location + 1;
  return hash * total.figure.weight;
}

static struct total
draw_total (struct profile *profile, uint64_t *random, uint32_t pid)
{
  uint32_t stack[DEPTH];
  for (size_t i = 0; i < DEPTH; i++)
    stack[i] = draw (random, LOCATIONS);
  bool is_folded;
  uint32_t task = profile_task (
      profile, &(struct task){ "a", "a", pid, pid, .rank = RANK_NONE });
  return (struct total){ task,
			 profile_stack (profile, task, stack,
					1 + draw (random, DEPTH), &is_folded),
			 .figure = { 1, 1 + draw (random, 9) } };
}

static void
check_window (const struct profile *profile, const uint64_t *prints,
	      size_t second)
{
  struct profile *names = profile_begin ();
  struct profile *recent = window_profile (profile, names);
  uint64_t print = 0;
  VECTOR_FOREACH (total, &recent->totals)
    print += fingerprint (recent, *total);
  size_t count = MIN (second + 1, WINDOW_SLICES);
  for (size_t i = 0; i < count; i++)
    print -= prints[second - i];
  assert_int_equal (print, 0);
  assert_int_equal (recent->run.duration_ns, count);
  window_release (recent);
  profile_end (names);
}

static void
test_forgetting (void **state UNUSED)
{
  struct profile *profile = profile_begin ();
  profile_add_metric (profile, &(struct metric){ .name = "first" });
  profile->window = window_begin (1);
  uint64_t random = 7;
  uint64_t prints[SECONDS] = { 0 };
  uint64_t weight = 0;
  struct total held = draw_total (profile, &random, 1);
  uint64_t held_print = fingerprint (profile, held);
  for (uint32_t second = 0; second < SECONDS; second++)
    {
      for (int i = 0; i < 100; i++)
	{
	  uint32_t pid = 2 + 3 * second + draw (&random, 3);
	  struct total total = draw_total (profile, &random, pid);
	  profile_add_total (profile, total);
	  if (i == 0)
	    profile_move_total (profile, &total, 0,
				draw_total (profile, &random, pid).stack);
	  prints[second] += fingerprint (profile, total);
	  weight += total.figure.weight;
	}
      window_turn (profile->window, second + 2);
      if (second % 3 == 0)
	{
	  AUTO (carry_end) struct carry carry;
	  carry_begin (&carry, profile);
	  carry_stack (&carry, &held.task, &held.stack);
	}
      check_window (profile, prints, second);
      assert_int_equal (fingerprint (profile, held), held_print);
      assert_in_range (profile->stacks.count, 1,
		       (WINDOW_SLICES + 3) * 100 * DEPTH);
      assert_in_range (profile->tasks.count, 1, (WINDOW_SLICES + 3) * 3);
    }

  assert_int_equal (profile->metric->weight, weight);
  window_end (profile->window);
  profile_end (profile);
}

int
main (void)
{
  const struct CMUnitTest tests[] = { cmocka_unit_test (test_forgetting) };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
