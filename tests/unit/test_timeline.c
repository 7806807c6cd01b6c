/* Scripted switches and probes, whose every nanosecond has a known place.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "check.h"

#include "arch/x86_frame.h"
#include "collect/collect.h"
#include "collect/timeline.h"
#include "profile/state.h"
#include "util/clock.h"

#define US UINT64_C (1000)
#define MS NS_PER_MS
#define START NS_PER_SECOND
#define TID 7

enum
{
  CPU,
  WAIT,
  WALL
};

static struct profile *profile;
static struct binaries *binaries;
static struct collector *collector;
static uint64_t now;
static uint64_t probe_interval;

static void
feed (struct event event)
{
  struct event_sink sink = collect_sink (collector);
  event.pid = event.tid = TID;
  sink.take (sink.context, &event);
}

/* Let NS pass, and then tell of an event of TYPE.  */
static void
after (uint64_t ns, enum event_type type)
{
  feed ((struct event){ .type = type, .time = now += ns, .lost = 1 });
}

/* Start a run in which /proc has shown one thread.  */
static int
begin (void **state UNUSED)
{
  profile = profile_begin ();
  profile->times = times_begin (TIMES_BUDGET);
  profile->times->origin = START;
  probe_interval = MS;
  profile_add_metric (profile, &(struct metric){ "cpu-clock",
						 .unit = UNIT_CPU_NANOSECONDS,
						 .period = MS });
  profile_add_metric (
      profile, &(struct metric){ METRIC_WAIT, .unit = UNIT_NANOSECONDS });
  profile_add_metric (
      profile, &(struct metric){ METRIC_WALL, .unit = UNIT_NANOSECONDS });
  binaries = binaries_begin (&access_live);
  collector = collect_begin (
      &(struct collect_options){ .wants_names = true, .row_limit = 1 },
      profile, binaries);
  collector->timelines = timelines_begin (
      collector, &(struct timeline_options){ .wait_metric = WAIT,
					     .wall_metric = WALL,
					     .start_time = now = START });
  feed ((struct event){ .type = EVENT_NAME, .name = { "shop", true } });
  return 0;
}

static int
end (void **state UNUSED)
{
  collect_end (collector);
  binaries_end (binaries);
  profile_end (profile);
  return 0;
}

/* Return the wall time in a STRETCH of the stacks that end in STATE, or for NULL of all.  */
static uint64_t
wall_in (const char *state, struct stretch stretch)
{
  uint64_t ns = 0;
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      const struct total *total = &profile->totals.items[i];
      if (total->metric == WALL
	  && (state == NULL
	      || profile_leaf (profile, total)
		     == state_location (profile, state)))
	ns += series_sum (times_of (profile->times, i), stretch).weight;
    }
  return ns;
}

/* End the run after NS more, and check that all of it is somewhere, and at some time.  */
static void
finish (uint64_t ns)
{
  collector->timelines->end_time = now += ns;
  collect_finish (collector);
  assert_int_equal (profile->metrics.items[WALL].weight, now - START);
  assert_int_equal (wall_in (NULL, STRETCH_ALL), now - START);
}

/* Probe from DELAY after the last event, for 10 microseconds, and have this FINDING.  */
static void
probe (uint64_t delay, enum probe_finding finding)
{
  feed ((struct event){
      .type = EVENT_PROBE,
      .time = now + delay,
      .sample.mode = EVENT_IN_KERNEL,
      .probe = { now + delay + 10 * US, finding, .interval_ns = probe_interval,
		 .fair_time = now + delay, .system_call = 999 } });
}

/* Run for 10 microseconds and sleep for NS, with a probe unless FINDING is PROBE_GONE.  */
static void
sleep_for (uint64_t ns, enum probe_finding finding)
{
  after (10 * US, EVENT_SWITCH_OUT);
  if (finding != PROBE_GONE)
    probe (US, finding);
  after (ns, EVENT_SWITCH_IN);
}

#define FAULT STATE_BLOCKED_IN "page fault]"
#define CALL STATE_BLOCKED_IN "system call 999]"

static uint64_t
wall_of (const char *state)
{
  uint32_t location = state_location (profile, state);
  uint64_t ns = 0;
  VECTOR_FOREACH (total, &profile->totals)
    if (total->metric == WALL && profile_leaf (profile, total) == location)
      ns += total->figure.weight;
  return ns;
}

static void
a_probe_counts_only_if_the_thread_slept_through_it (void **state UNUSED)
{
  sleep_for (20 * MS, PROBE_IN_PAGE_FAULT);
  after (MS, EVENT_SWITCH_OUT);
  probe (30 * MS - 5 * US, PROBE_IN_PAGE_FAULT);
  after (30 * MS, EVENT_SWITCH_IN);
  finish (0);
  assert_int_equal (wall_of (FAULT), 20 * MS);
  assert_int_equal (wall_of (STATE_BLOCKED), 30 * MS);
}

static void
a_long_wait_that_was_missed_is_given_to_no_other (void **state UNUSED)
{
  for (int i = 0; i < 20; i++)
    sleep_for (50 * MS, i == 9 ? PROBE_GONE : PROBE_IN_PAGE_FAULT);
  finish (0);
  assert_int_equal (wall_of (FAULT), 950 * MS);
  assert_int_equal (wall_of (STATE_BLOCKED), 50 * MS);
}

static void
short_waits_are_shared_among_those_of_their_length (void **state UNUSED)
{
  for (int i = 0; i < 400; i++)
    {
      sleep_for (200 * US, i % 20 == 0	? PROBE_IN_SYSTEM_CALL
			   : i % 5 == 0 ? PROBE_IN_PAGE_FAULT
					: PROBE_GONE);
      sleep_for (20 * US, PROBE_GONE);
    }
  finish (0);
  assert_in_range (wall_of (CALL), 20 * MS - 1, 20 * MS + 1);
  assert_in_range (wall_of (FAULT), 60 * MS - 1, 60 * MS + 1);
  assert_int_equal (wall_of (STATE_BLOCKED), 8 * MS);
}

static void
waits_while_nobody_looked_are_not_shared (void **state UNUSED)
{
  for (int i = 0; i < 100; i++)
    {
      collector->timelines->is_blind = i < 50;
      sleep_for (200 * US,
		 i >= 50 && i % 5 == 0 ? PROBE_IN_PAGE_FAULT : PROBE_GONE);
    }
  finish (0);
  assert_int_equal (wall_of (FAULT), 10 * MS);
}

static void
the_queue_after_a_wake_up_is_what_preemptions_leave (void **state UNUSED)
{
  sleep_for (MS, PROBE_IN_SYSTEM_CALL);
  feed ((struct event){ .type = EVENT_SCHEDSTAT, .queued_ns = 500 * MS });
  after (MS, EVENT_PREEMPTION);
  after (4 * MS, EVENT_SWITCH_IN);
  sleep_for (20 * MS, PROBE_IN_PAGE_FAULT);
  feed ((struct event){ .type = EVENT_SCHEDSTAT, .queued_ns = 507 * MS });
  finish (0);
  assert_int_equal (wall_of (CALL), MS);
  assert_int_equal (wall_of (FAULT), 17 * MS);
  assert_int_equal (wall_of (STATE_QUEUED), 7 * MS);
}

static void
a_thread_that_is_found_awake_is_queued_from_then_on (void **state UNUSED)
{
  after (MS, EVENT_SWITCH_OUT);
  probe (MS, PROBE_IN_PAGE_FAULT);
  probe (50 * MS - 10 * US, PROBE_RUNNABLE);
  finish (NS_PER_SECOND);
  assert_int_equal (wall_of (FAULT), 50 * MS);
  assert_int_equal (wall_of (STATE_QUEUED), 950 * MS);
}

static void
only_whole_periods_without_a_sample_are_the_kernels (void **state UNUSED)
{
  after (3 * MS, EVENT_SAMPLE);
  finish (2 * MS + 300 * US);
  assert_int_equal (wall_of (STATE_IN_KERNEL), 4 * MS);
  assert_int_equal (wall_of (STATE_UNSAMPLED), 300 * US);
}

static void
time_in_a_loss_is_called_lost (void **state UNUSED)
{
  sleep_for (5 * MS, PROBE_IN_SYSTEM_CALL);
  after (0, EVENT_SWITCH_OUT);
  after (40 * MS, EVENT_LOST);
  probe (MS, PROBE_IN_PAGE_FAULT);
  after (10 * MS, EVENT_SWITCH_IN);
  finish (0);
  assert_int_equal (wall_of (STATE_LOST), 40 * MS);
  assert_int_equal (wall_of (FAULT), 10 * MS);
}

static void
a_thread_without_a_record_is_idle_unless_it_runs (void **state UNUSED)
{
  probe (MS, PROBE_IN_SYSTEM_CALL);
  finish (NS_PER_SECOND);
  assert_int_equal (wall_of (CALL), NS_PER_SECOND);
  assert_true (profile->tasks.items[profile->totals.items[0].task].is_idle);

  end (NULL);
  begin (NULL);
  for (uint64_t i = 1; i <= 2; i++)
    feed ((struct event){
	.type = EVENT_PROBE,
	.time = now + i * MS,
	.probe = { now + i * MS, PROBE_RUNNABLE, .running_ns = i } });
  finish (NS_PER_SECOND);
  assert_int_equal (wall_of (STATE_IN_KERNEL), NS_PER_SECOND);
}

static void
any_stream_of_events_adds_up (void **state UNUSED)
{
  static const enum event_type types[]
      = { EVENT_SWITCH_IN, EVENT_SWITCH_OUT, EVENT_PREEMPTION, EVENT_SAMPLE,
	  EVENT_LOST };
  uint64_t seed = 1;
  uint64_t queued_ns = 0;
  for (int i = 0; i < 20000; i++)
    {
      uint64_t ns = 1 + draw (&seed, 2U << draw (&seed, 24));
      if (draw (&seed, 8) == 0)
	after (ns, types[draw (&seed, draw (&seed, 10) == 0 ? 5 : 4)]);
      else if (draw (&seed, 50) == 0)
	feed ((struct event){ .type = EVENT_SCHEDSTAT,
			      .queued_ns = queued_ns += ns });
      else
	sleep_for (ns, (enum probe_finding) draw (&seed, PROBE_BLOCKED + 1));
    }
  sleep_for (MS, PROBE_GONE);
  finish (MS);
  const struct account_wall *wall = &collector->account.wall;
  assert_int_equal (wall->blocked_ns + wall->stopped_ns + wall->queued_ns,
		    profile->metrics.items[WAIT].weight);
  assert_int_equal (wall->seen_ns + wall->shared_ns + wall->unseen_ns
			+ wall->unseen_preempted_ns,
		    profile->metrics.items[WAIT].weight);
  assert_int_not_equal (wall->shared_ns, 0);
}

static void
a_frame_is_measured_unless_its_size_varies (void **state UNUSED)
{
  /* push %rbp; mov %rsp,%rbp; push %rbx; sub $24,%rsp; je 1f; push $1; call; leave; ret;
     1: call; sub %rax,%rsp  */
  static const unsigned char code[]
      = "\x55\x48\x89\xe5\x53\x48\x83\xec\x18\x74\x09\x6a\x01\xe8\0\0\0\0\xc9"
	"\xc3\xe8\0\0\0\0\x48\x29\xc4";
  assert_int_equal (x86_frame_depth (code, 25, 18), 40);
  assert_int_equal (x86_frame_depth (code, 25, 25), 32);
  assert_int_equal (x86_frame_depth (code, 25, 1), -1);
  assert_int_equal (x86_frame_depth (code, 28, 25), -1);

  /* push %rbp; mov %rsp,%rbp; 1: call; sub $96,%rsp; jmp 1b  */
  static const unsigned char loop[]
      = "\x55\x48\x89\xe5\xe8\0\0\0\0\x48\x83\xec\x60\xeb\xf5";
  assert_int_equal (x86_frame_depth (loop, 13, 9), 0);
  assert_int_equal (x86_frame_depth (loop, 15, 9), -1);

  /* push %rbp; mov %rsp,%rbp; je 1f; sub $96,%rsp; 1: call  */
  static const unsigned char branch[]
      = "\x55\x48\x89\xe5\x74\x04\x48\x83\xec\x60\xe8\0\0\0\0";
  assert_int_equal (x86_frame_depth (branch, 15, 15), -1);
}

#define SCRIPT(name) cmocka_unit_test_setup_teardown (name, begin, end)

static void
a_wait_is_at_its_time_and_ends_in_the_queue (void **state UNUSED)
{
  feed ((struct event){ .type = EVENT_SCHEDSTAT });
  after (10 * MS, EVENT_SWITCH_OUT);
  after (90 * MS, EVENT_SWITCH_IN);
  feed ((struct event){ .type = EVENT_SCHEDSTAT, .queued_ns = 20 * MS });
  after (5 * MS, EVENT_PREEMPTION);
  after (30 * MS, EVENT_SWITCH_IN);
  finish (15 * MS);
  assert_int_equal (
      wall_in (STATE_BLOCKED, (struct stretch){ 10 * MS, 80 * MS }), 70 * MS);
  assert_int_equal (
      wall_in (STATE_QUEUED, (struct stretch){ 80 * MS, 100 * MS }), 20 * MS);
  assert_int_equal (
      wall_in (STATE_QUEUED, (struct stretch){ 105 * MS, 135 * MS }), 30 * MS);
  for (uint64_t ms = 0; ms < 150; ms++)
    assert_int_equal (
	wall_in (NULL, (struct stretch){ ms * MS, (ms + 1) * MS }), MS);
}

/* All are shared at once, at the end.  */
static void
shared_waits_go_to_the_stack_that_was_seen_near_them (void **state UNUSED)
{
  probe_interval = 50 * MS;
  for (int i = 0; i < 400; i++)
    sleep_for (990 * US, i % 50 != 25 ? PROBE_GONE
			 : i < 200    ? PROBE_IN_PAGE_FAULT
				      : PROBE_IN_SYSTEM_CALL);
  finish (0);
  assert_int_equal (wall_in (STATE_BLOCKED, STRETCH_ALL), 0);
  assert_int_equal (wall_in (FAULT, (struct stretch){ 201 * MS, 400 * MS }),
		    0);
  assert_int_equal (wall_in (CALL, (struct stretch){ 0, 199 * MS }), 0);
}

/* The record of a loss comes after the first one that had room again.  */
static void
a_loss_lasts_from_when_the_ring_was_full (void **state UNUSED)
{
  after (10 * MS, EVENT_SWITCH_OUT);
  feed ((struct event){ .type = EVENT_LOST, .time = now });
  feed ((struct event){
      .type = EVENT_NAME, .time = now += 30 * MS, .name = { "shop", false } });
  feed ((struct event){ .type = EVENT_LOST, .time = now, .lost = 300 });
  finish (10 * MS);
  assert_int_equal (series_sum (&profile->times->gaps[GAP_LOST],
				(struct stretch){ 20 * MS, 30 * MS })
			.weight,
		    100);
  assert_int_equal (wall_in (STATE_LOST, (struct stretch){ 10 * MS, 40 * MS }),
		    30 * MS);
}

static void
a_thread_that_runs_only_in_a_later_spell_is_not_idle (void **state UNUSED)
{
  struct timelines *timelines = collector->timelines;
  timelines->end_time = now += 10 * MS;
  timelines_pause (timelines);
  collector->is_paused = true;
  after (5 * MS, EVENT_SWITCH_IN);
  after (5 * MS, EVENT_SWITCH_OUT);
  timelines_resume (timelines, now += 20 * MS);
  collector->is_paused = false;
  after (10 * MS, EVENT_SWITCH_IN);
  timelines->end_time = now += 10 * MS;
  collect_finish (collector);
  assert_int_equal (wall_in (STATE_BLOCKED, (struct stretch){ 0, 10 * MS }),
		    10 * MS);
  assert_int_equal (
      wall_in (STATE_BLOCKED, (struct stretch){ 40 * MS, 50 * MS }), 10 * MS);
  assert_int_equal (profile->metrics.items[WALL].weight, 30 * MS);
  assert_int_equal (collector->account.wall.threads, 1);
  assert_int_equal (collector->account.wall.idle_threads, 0);
}

int
main (void)
{
  const struct CMUnitTest tests[] = {
    SCRIPT (a_probe_counts_only_if_the_thread_slept_through_it),
    SCRIPT (a_long_wait_that_was_missed_is_given_to_no_other),
    SCRIPT (short_waits_are_shared_among_those_of_their_length),
    SCRIPT (waits_while_nobody_looked_are_not_shared),
    SCRIPT (the_queue_after_a_wake_up_is_what_preemptions_leave),
    SCRIPT (a_thread_that_is_found_awake_is_queued_from_then_on),
    SCRIPT (only_whole_periods_without_a_sample_are_the_kernels),
    SCRIPT (time_in_a_loss_is_called_lost),
    SCRIPT (a_thread_without_a_record_is_idle_unless_it_runs),
    SCRIPT (a_wait_is_at_its_time_and_ends_in_the_queue),
    SCRIPT (a_thread_that_runs_only_in_a_later_spell_is_not_idle),
    SCRIPT (shared_waits_go_to_the_stack_that_was_seen_near_them),
    SCRIPT (a_loss_lasts_from_when_the_ring_was_full),
    SCRIPT (any_stream_of_events_adds_up),
    cmocka_unit_test (a_frame_is_measured_unless_its_size_varies),
  };
  return cmocka_run_group_tests (tests, NULL, NULL);
}
