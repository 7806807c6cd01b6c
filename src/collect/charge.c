/* Which stack and state each stretch of a thread's life is charged to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/charge.h"

#include "profile/state.h"
#include "profile/window.h"
#include "util/alloc.h"
#include "util/clock.h"

/* The scheduler's sum and the records are read at slightly different moments, so a wait may be
   in one before the other.  A larger difference is not made up for.  */
#define DRIFT_NS (8 * NS_PER_MS)

/* Stacks at switches are taken whatever the length of the wait, and at least about one in so
   many.  */
#define SWITCH_WEIGHT 256

uint32_t
charge_stack (struct timelines *timelines, uint32_t task,
	      struct sampled_stack stack, uint32_t state)
{
  struct profile *profile = timelines->books.profile;
  if (stack.stack == PROFILE_NONE || stack.task != task)
    {
      AUTO_FREE struct locations frames = { 0 };
      bool is_folded;
      if (stack.stack != PROFILE_NONE)
	profile_unfold (profile, stack.stack, &frames);
      stack.stack = profile_stack (profile, task, frames.items, frames.count,
				   &is_folded);
    }
  return profile_push (profile, stack.stack, state);
}

void
charge_state (struct timelines *timelines, struct timeline *timeline,
	      const char *name, uint64_t ns, struct ledger_term term)
{
  if (ns == 0)
    return;
  uint32_t task = sample_task (timelines->collector, timeline->thread, false);
  uint32_t stack = charge_stack (
      timelines, task, (struct sampled_stack){ .stack = PROFILE_NONE },
      state_location (timelines->books.profile, name));
  ledger_pay (&timelines->books, task, stack, ns, term, false);
}

/* Return how much time in missed waits PROBE stands for, in one of NS.  It could have fallen
   anywhere but in the last part of that, as long as itself.  */
static uint64_t
weight_of_probe (const struct event_probe *probe, uint64_t ns)
{
  uint64_t room
      = MAX (ns - MIN (ns, probe->end_time - probe->fair_time), ns / 4 + 1);
  uint64_t all
      = (uint64_t) ((double) probe->interval_ns * (double) ns / (double) room);
  return MAX (all, ns + ns / 8 + 1) - ns;
}

/* Return the wait of TIMELINE, which lasts until TIME, as one of TASK.  */
static struct wait
conclude_wait (struct timelines *timelines, struct timeline *timeline,
	       uint64_t time, uint32_t task)
{
  /* If the thread woke while it was being probed, the stack may be anything.  */
  struct event_probe *probe = &timeline->probe;
  if (probe->end_time >= time)
    {
      *probe = (struct event_probe){ 0 };
      timeline->probed_stack.stack = PROFILE_NONE;
    }
  bool is_probed_better = timeline->probed_stack.stack != PROFILE_NONE
			  && timeline->probed_stack.end == UNWIND_WHOLE;
  struct sampled_stack stack = timeline->has_cause && !is_probed_better
				   ? timeline->stack
				   : timeline->probed_stack;

  struct wait wait
      = { task, .start_time = timeline->since, .ns = time - timeline->since,
	  .has_switch_stacks = timelines->options.has_switch_stacks,
	  .is_preempted = timeline->phase == PHASE_QUEUED
			  || (timeline->phase == PHASE_UNKNOWN
			      && probe->finding == PROBE_RUNNABLE) };
  uint32_t state
      = wait.is_preempted ? timelines->queued_state
	: timeline->has_cause
	    ? cause_conclude (&timelines->causes, &timeline->cause,
			      probe->finding, timeline->probed_state)
	: probe->finding >= PROBE_STOPPED ? timeline->probed_state
					  : timelines->blocked_state;
  wait.stack = charge_stack (timelines, task, stack, state);

  /* Only an ordinary wait that we saw begin is like others.  */
  bool is_typical
      = timeline->phase != PHASE_UNKNOWN && probe->finding != PROBE_STOPPED;
  if (stack.stack == PROFILE_NONE)
    {
      wait.sight
	  = is_typical && !timelines->is_blind ? WAIT_MISSED : WAIT_UNSEEN;
      if (timelines->is_late && timeline->phase == PHASE_BLOCKED)
	timelines->books.account->unattended_ns += wait.ns;
    }
  else
    {
      wait.sight = is_typical
			   && (timeline->has_cause
			       || timeline->since <= probe->fair_time)
		       ? WAIT_SAMPLED
		       : WAIT_SEEN;
      wait.weight = timeline->has_cause ? wait.ns * SWITCH_WEIGHT
					: weight_of_probe (probe, wait.ns);
      timelines->collector->account.ends[stack.end]++;
      timelines->collector->account.python_lacks[stack.lack]++;
      timelines->books.account->cut_ns
	  += stack.end != UNWIND_WHOLE && timeline->has_run ? wait.ns : 0;
    }
  return wait;
}

/* Take from WAIT its last NS, in which TIMELINE is known to have been queued.  */
static void
split_off_queue (struct timelines *timelines, struct timeline *timeline,
		 struct wait *wait, uint64_t ns)
{
  struct profile *profile = timelines->books.profile;
  ledger_add (
      &timeline->ledger, &timelines->books,
      &(struct wait){
	  wait->task,
	  profile_push (profile, profile->stacks.items[wait->stack].parent,
			timelines->queued_state),
	  wait->sight <= WAIT_SEEN ? WAIT_SEEN : WAIT_UNSEEN,
	  .is_preempted = true, .start_time = wait->start_time + wait->ns - ns,
	  .ns = ns });
  timeline->queued_ns += ns;
  wait->ns -= ns;
}

bool
charge_wait (struct timelines *timelines, struct timeline *timeline,
	     uint64_t time)
{
  struct wait wait = conclude_wait (
      timelines, timeline, time,
      sample_task (timelines->collector, timeline->thread, false));
  if (timeline->woken_time != 0 && time > timeline->woken_time + NS_PER_MS
      && !wait.is_preempted)
    split_off_queue (timelines, timeline, &wait,
		     time - MAX (timeline->woken_time, timeline->since));
  ledger_add (&timeline->ledger, &timelines->books, &wait);
  timeline->queued_ns += wait.is_preempted ? wait.ns : 0;
  return wait.is_preempted;
}

/* Return the task and stack that WAIT has if TIMELINE never runs.  */
static struct total
idle_total (struct timelines *timelines, struct timeline *timeline,
	    const struct wait *wait)
{
  struct stack_node leaf = timelines->books.profile->stacks.items[wait->stack];
  uint32_t task = sample_task (timelines->collector, timeline->thread,
			       timeline->thread->process->has_run
				   || !timelines->options.has_named_processes);
  return (struct total){
    task,
    charge_stack (timelines, task,
		  (struct sampled_stack){ wait->task, .stack = leaf.parent },
		  leaf.location),
    timelines->books.wall_metric, .figure.weight = wait->ns
  };
}

void
charge_hold (struct timelines *timelines, struct timeline *timeline,
	     uint64_t time)
{
  uint32_t task = sample_task (timelines->collector, timeline->thread, false);
  struct wait wait = conclude_wait (timelines, timeline, time, task);
  struct wait *last = timeline->held.count != 0
			  ? &timeline->held.items[timeline->held.count - 1]
			  : NULL;
  if (last != NULL && last->stack == wait.stack && last->sight == wait.sight
      && last->start_time + last->ns == wait.start_time)
    last->ns += wait.ns;
  else
    VECTOR_PUSH (&timeline->held, wait);
  timeline->since = time;

  /* A window cannot wait for the thread's end.  */
  struct window *window = timelines->books.profile->window;
  if (window == NULL)
    return;
  struct total total = idle_total (timelines, timeline, &wait);
  window_add (window, total);
  total.metric = timelines->books.wait_metric;
  window_add (window, total);
}

static void
pay_idle (struct timelines *timelines, struct timeline *timeline,
	  const struct wait *wait)
{
  struct account_wall *account = timelines->books.account;
  struct total total = idle_total (timelines, timeline, wait);
  ledger_pay (&timelines->books, total.task, total.stack, wait->ns,
	      (struct ledger_term){ wait->start_time,
				    .to = wait->start_time + wait->ns },
	      true);
  account->idle_unseen_ns += wait->sight == WAIT_SEEN ? 0 : wait->ns;
  account->idle_ns += wait->ns;
}

void
charge_held (struct timelines *timelines, struct timeline *timeline,
	     bool is_idle)
{
  struct window *window = timelines->books.profile->window;
  timelines->books.profile->window = NULL;
  VECTOR_FOREACH (wait, &timeline->held)
    if (is_idle)
      pay_idle (timelines, timeline, wait);
    else
      ledger_add (&timeline->ledger, &timelines->books, wait);
  ledger_settle (&timeline->ledger, &timelines->books, true);
  timelines->books.profile->window = window;
  timelines->books.account->idle_threads
      += is_idle && timeline->held.count != 0;
  free (timeline->held.items);
}

/* What the scheduler has beyond the preemptions that we saw is the time after wake-ups.  */
void
charge_queued (struct timelines *timelines, struct timeline *timeline,
	       uint64_t queued_ns)
{
  if (queued_ns == UINT64_MAX)
    return;
  if (timeline->knows_queued)
    timeline->queued_ns += ledger_requeue (&timeline->ledger,
					   MAX (queued_ns, timeline->queued_ns)
					       - timeline->queued_ns);
  else
    timeline->queued_ns = queued_ns;
  timeline->knows_queued = true;
  timeline->queued_ns = MIN (timeline->queued_ns, queued_ns + DRIFT_NS);
  timeline->queued_ns
      = MAX (timeline->queued_ns + DRIFT_NS, queued_ns) - DRIFT_NS;
  ledger_settle (&timeline->ledger, &timelines->books, false);
}

static uint64_t
clock_period (const struct timelines *timelines)
{
  return timelines->books.profile->metrics.items[timelines->options.clock]
      .period;
}

void
charge_run (struct timelines *timelines, struct timeline *timeline,
	    uint64_t time)
{
  struct times *times = timelines->books.profile->times;
  if (time <= timeline->since)
    return;
  timesheet_add (times, &timeline->recent_runs, timeline->since, time);
  timeline->ran_ns += time - timeline->since;
  timeline->since = time;
}

/* Time that no sample stands for was spent since the last one.  Place it there if that is
   more than LEAST_NS.  */
static void
place_unsampled (struct timelines *timelines, struct timeline *timeline,
		 uint64_t least_ns)
{
  struct times *times = timelines->books.profile->times;
  uint64_t known_ns = timeline->sampled_ns + timeline->placed_ns;
  if (timeline->ran_ns > known_ns + least_ns)
    {
      times_add_scaled (times, &timeline->unsampled_runs,
			timesheet_series (times, &timeline->recent_runs),
			timeline->ran_ns - known_ns);
      timeline->placed_ns += timeline->ran_ns - known_ns;
    }
  timesheet_clear (times, &timeline->recent_runs);
}

void
charge_sample (struct timelines *timelines, struct timeline *timeline,
	       uint64_t time, struct sampled_stack stack)
{
  uint64_t period = clock_period (timelines);
  if (timeline->phase == PHASE_RUNNING)
    charge_run (timelines, timeline, time);

  /* Relatives hand the timer on, so a sample may come before its thread has used a period.  */
  uint64_t ns = MIN (period, timeline->ran_ns - timeline->sampled_ns);
  timeline->sampled_ns += ns;
  ledger_pay (&timelines->books, stack.task, stack.stack, ns,
	      (struct ledger_term){ time, .to = time }, false);
  place_unsampled (timelines, timeline, period / 2);
}

/* Where the kernel is not sampled, each whole period without a sample was spent there; of the
   last part of a period nothing is known.  */
void
charge_rest (struct timelines *timelines, struct timeline *timeline)
{
  uint64_t period = clock_period (timelines);
  uint64_t left = timeline->ran_ns - timeline->sampled_ns;
  uint64_t unknown
      = timelines->options.sees_kernel || timeline->has_lost_samples
	    ? left
	    : MIN (left, timeline->ran_ns % period);
  place_unsampled (timelines, timeline, 0);
  struct ledger_term term = { timeline->since, timeline->since, NULL };
  if (series_sum (&timeline->unsampled_runs, STRETCH_ALL).weight != 0)
    term.shape = &timeline->unsampled_runs;
  charge_state (timelines, timeline, STATE_IN_KERNEL, left - unknown, term);
  charge_state (timelines, timeline, STATE_UNSAMPLED, unknown, term);
  times_clear (timelines->books.profile->times, &timeline->unsampled_runs);
  timelines->books.account->running_ns += timeline->sampled_ns + left;
  timeline->ran_ns = timeline->sampled_ns = timeline->placed_ns = 0;
  ledger_settle (&timeline->ledger, &timelines->books, true);
}
