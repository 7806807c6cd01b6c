/* The wait for a CPU, from what little was seen of it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include "perf/runqueue.h"
#include "util/clock.h"

#define PARENT 1
#define CHILD 2

/* Return the milliseconds for which a program was ready to run, if in one second it
   ran for 100 ms in thread TID, and we saw FIRST and OTHERS of that.  */
static uint64_t
ready_ms (uint32_t tid, struct schedstat first, struct schedstat others)
{
  struct runqueue runqueue
      = { .first = { .tid = PARENT, .seen = first }, .others.seen = others };
  for (uint64_t i = 0; i < 100; i++)
    runqueue_sample (&runqueue, tid, NS_PER_SECOND + i * 10 * NS_PER_MS);
  uint64_t ready_ns = runqueue_estimate (&runqueue, 100 * NS_PER_MS);
  runqueue_clear (&runqueue);
  return (ready_ns + NS_PER_MS / 2) / NS_PER_MS;
}

static struct schedstat
seen_ms (uint64_t running, uint64_t queued)
{
  return (struct schedstat){ running * NS_PER_MS, queued * NS_PER_MS, 1 };
}

static void
the_unseen_end_is_like_the_start (void **state __attribute__ ((unused)))
{
  assert_int_equal (ready_ms (PARENT, seen_ms (20, 60), seen_ms (0, 0)), 400);
  assert_int_equal (ready_ms (CHILD, seen_ms (0, 0), seen_ms (20, 60)), 400);
}

static void
a_parent_waits_only_for_itself (void **state __attribute__ ((unused)))
{
  assert_int_equal (ready_ms (CHILD, seen_ms (1, 300), seen_ms (0, 0)), 400);
  assert_int_equal (ready_ms (CHILD, seen_ms (1, 300), seen_ms (20, 20)), 500);
}

int
main (void)
{
  const struct CMUnitTest tests[]
      = { cmocka_unit_test (the_unseen_end_is_like_the_start),
	  cmocka_unit_test (a_parent_waits_only_for_itself) };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
