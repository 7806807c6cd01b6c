/* Following each thread on and off the CPUs, for --wall.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/timeline.h"

#include "profile/state.h"
#include "util/alloc.h"
#include "util/clock.h"

/* Waits are probed from this age on, unless short ones must be seen too.  */
#define YOUNG_NS (2 * NS_PER_MS)

/* Waits from this length on are found without frequent probing.  */
#define LONG_NS (8 * NS_PER_MS)

/* A program with waits below this length may well have some that only steady probing finds.  */
#define BRIEF_NS (90 * NS_PER_MS)

/* The scheduler's sum and the records are read at slightly different moments, so a wait may be
   in one before the other.  A larger difference is not made up for.  */
#define DRIFT_NS (8 * NS_PER_MS)

/* A thread that was only preempted needs no figure of the scheduler, so it is settled once its
   ledger has so many entries.  */
#define LEDGER_SIZE 64

/* Stacks at switches are taken whatever the length of the wait, and at least about one in so
   many.  */
#define SWITCH_WEIGHT 256

struct timelines *
timelines_begin (struct collector *collector,
		 const struct timeline_options *options)
{
  struct profile *profile = collector->profile;
  struct timelines *timelines = xmalloc (sizeof *timelines);
  *timelines = (struct timelines){
    .collector = collector,
    .options = *options,
    .books = { profile, &collector->account.wall, options->wait_metric,
	       options->wall_metric },
    .causes.collector = collector,
    .blocked_state = state_location (profile, STATE_BLOCKED),
    .queued_state = state_location (profile, STATE_QUEUED),
    .now = options->start_time,
    .brief_time = options->start_time,
    .end_time = UINT64_MAX,
  };
  TAILQ_INIT (&timelines->lists[LIST_UNPROBED]);
  TAILQ_INIT (&timelines->lists[LIST_ASLEEP]);
  TAILQ_INIT (&timelines->unsettled);
  return timelines;
}

void
timelines_end (struct timelines *timelines)
{
  if (timelines == NULL)
    return;
  causes_clear (&timelines->causes);
  map_clear (&timelines->ring_times);
  free (timelines);
}

/* Take note of EVENT, and return its time within the run.  */
static uint64_t
time_of (struct timelines *timelines, const struct event *event)
{
  uint64_t time = MIN (MAX (event->time, timelines->options.start_time),
		       timelines->end_time);
  timelines->now = MAX (timelines->now, time);
  if (event->type != EVENT_PROBE && event->type != EVENT_SCHEDSTAT)
    *map_at (&timelines->ring_times, event->ring) = MAX (time, 1);
  return time;
}

static void
move_to (struct timelines *timelines, struct timeline *timeline,
	 enum timeline_list list)
{
  if (timeline->list != LIST_NONE)
    TAILQ_REMOVE (&timelines->lists[timeline->list], timeline, link);
  timeline->list = list;
  if (list != LIST_NONE)
    TAILQ_INSERT_TAIL (&timelines->lists[list], timeline, link);
}

static void
set_unsettled (struct timelines *timelines, struct timeline *timeline,
	       bool is_unsettled)
{
  if (is_unsettled == (timeline->unsettled_since != 0))
    return;
  timeline->unsettled_since = is_unsettled ? timelines->now | 1 : 0;
  if (is_unsettled)
    TAILQ_INSERT_TAIL (&timelines->unsettled, timeline, unsettled);
  else
    TAILQ_REMOVE (&timelines->unsettled, timeline, unsettled);
}

static void
forget_stack (struct timeline *timeline)
{
  timeline->probed_stack.stack = PROFILE_NONE;
  timeline->woken_time = 0;
  timeline->has_cause = false;
  timeline->probe = (struct event_probe){ 0 };
}

/* Return whether it takes a probe to say anything of the wait of TIMELINE, however short.  */
static bool
needs_probe (const struct timelines *timelines,
	     const struct timeline *timeline)
{
  if (timeline->is_denied)
    return false;
  if (!timeline->has_cause)
    return !timelines->options.has_switch_stacks;
  return !timeline->cause.is_named
	 && !cause_is_confirmed (&timelines->causes, &timeline->cause);
}

bool
timeline_wants_probe (const struct timelines *timelines,
		      const struct timeline *timeline, uint64_t now)
{
  return timeline->phase == PHASE_UNKNOWN || now > timeline->since + YOUNG_NS
	 || needs_probe (timelines, timeline);
}

static void
enter (struct timelines *timelines, struct timeline *timeline,
       enum timeline_phase phase, uint64_t time)
{
  timeline->phase = phase;
  timeline->since = MAX (timeline->since, time);
  if (phase != PHASE_UNKNOWN)
    timeline->has_run = timeline->thread->process->has_run = true;
  if (phase == PHASE_UNKNOWN || phase == PHASE_RUNNING)
    forget_stack (timeline);
  bool is_told
      = !timeline_wants_stack (timeline) && timeline->cause.is_named
	&& (timeline->cause.site == 0
	    || cause_is_confirmed (&timelines->causes, &timeline->cause));
  move_to (timelines, timeline,
	   phase == PHASE_RUNNING || phase == PHASE_QUEUED ? LIST_NONE
	   : is_told					   ? LIST_ASLEEP
							   : LIST_UNPROBED);
}

/* Return the timeline of THREAD, which starts at TIME if it is new.  */
static struct timeline *
timeline_of (struct timelines *timelines, struct thread *thread, uint64_t time)
{
  if (thread->timeline == NULL)
    {
      thread->timeline = xcalloc (1, sizeof *thread->timeline);
      thread->timeline->thread = thread;
      thread->timeline->list = LIST_NONE;
      timelines->births++;
      enter (timelines, thread->timeline, PHASE_UNKNOWN, time);
    }
  return thread->timeline;
}

/* Return STACK, which may be PROFILE_NONE for no frames, in TASK and with STATE inside.  The
   thread may have got another name since it was taken.  */
static uint32_t
with_state (struct timelines *timelines, uint32_t task,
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

/* Pay NS of the wall time of TIMELINE to the state called NAME, without a stack.  */
static void
pay_state (struct timelines *timelines, struct timeline *timeline,
	   const char *name, uint64_t ns)
{
  if (ns == 0)
    return;
  uint32_t task = sample_task (timelines->collector, timeline->thread, false);
  uint32_t stack = with_state (
      timelines, task, (struct sampled_stack){ .stack = PROFILE_NONE },
      state_location (timelines->books.profile, name));
  ledger_pay (&timelines->books, task, stack, ns, false);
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
      = { task, .ns = time - timeline->since,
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
  wait.stack = with_state (timelines, task, stack, state);

  /* Only an ordinary wait that we saw begin is like others.  */
  bool is_typical
      = timeline->phase != PHASE_UNKNOWN && probe->finding != PROBE_STOPPED;
  if (stack.stack == PROFILE_NONE)
    wait.sight
	= is_typical && !timelines->is_blind ? WAIT_MISSED : WAIT_UNSEEN;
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
      &timeline->ledger,
      &(struct wait){ wait->task,
		      profile_push (profile,
				    profile->stacks.items[wait->stack].parent,
				    timelines->queued_state),
		      wait->sight <= WAIT_SEEN ? WAIT_SEEN : WAIT_UNSEEN,
		      .is_preempted = true, .ns = ns });
  timeline->queued_ns += ns;
  wait->ns -= ns;
}

/* End the phase of TIMELINE at TIME.  If that is not known, it was running just if WAS_RUNNING.  */
static void
leave (struct timelines *timelines, struct timeline *timeline, uint64_t time,
       bool was_running)
{
  if (time <= timeline->since)
    return;
  if (timeline->phase == PHASE_RUNNING
      || (timeline->phase == PHASE_UNKNOWN && was_running))
    {
      timeline->ran_ns += time - timeline->since;
      timeline->has_run = timeline->thread->process->has_run = true;
    }
  else
    {
      if (timeline->phase == PHASE_BLOCKED && time - timeline->since < LONG_NS
	  && needs_probe (timelines, timeline))
	timelines->short_ns += time - timeline->since;
      if (timeline->phase == PHASE_BLOCKED
	  && time - timeline->since < BRIEF_NS)
	timelines->brief_time = time;
      struct wait wait = conclude_wait (
	  timelines, timeline, time,
	  sample_task (timelines->collector, timeline->thread, false));
      if (timeline->woken_time != 0 && time > timeline->woken_time + NS_PER_MS
	  && !wait.is_preempted)
	split_off_queue (timelines, timeline, &wait,
			 time - MAX (timeline->woken_time, timeline->since));
      ledger_add (&timeline->ledger, &wait);
      timeline->queued_ns += wait.is_preempted ? wait.ns : 0;
      if (!wait.is_preempted || timeline->ledger.entries.count >= LEDGER_SIZE)
	set_unsettled (timelines, timeline, true);
    }
  timeline->since = time;
}

/* Give up on the time of TIMELINE until TIME.  */
static void
lose (struct timelines *timelines, struct timeline *timeline, uint64_t time)
{
  uint64_t ns = MAX (time, timeline->since) - timeline->since;
  pay_state (timelines, timeline, STATE_LOST, ns);
  timelines->books.account->lost_ns += ns;
  timeline->knows_queued = false;
  timeline->has_lost_samples = true;
  enter (timelines, timeline, PHASE_UNKNOWN, time);
}

static void
take_switch (struct timelines *timelines, struct timeline *timeline,
	     const struct event *event, uint64_t time)
{
  bool is_in = event->type == EVENT_SWITCH_IN;

  if (timeline->phase != PHASE_UNKNOWN
      && is_in == (timeline->phase == PHASE_RUNNING))
    lose (timelines, timeline, time);
  leave (timelines, timeline, time, !is_in);
  if (!is_in && !timeline->has_cause)
    forget_stack (timeline);
  timeline->ring = event->ring;
  enter (timelines, timeline,
	 is_in				   ? PHASE_RUNNING
	 : event->type == EVENT_PREEMPTION ? PHASE_QUEUED
					   : PHASE_BLOCKED,
	 time);
}

/* The thread is on a CPU, and so it has been unless we know better.  */
static void
find_running (struct timelines *timelines, struct timeline *timeline)
{
  if (timeline->phase == PHASE_UNKNOWN)
    enter (timelines, timeline, PHASE_RUNNING, timeline->since);
}

/* The sample comes just before the record of its switch.  */
static void
take_switch_stack (struct timelines *timelines, struct timeline *timeline,
		   const struct event *event)
{
  struct callchain chain;
  find_running (timelines, timeline);

  if (timeline->phase != PHASE_RUNNING)
    return;
  timeline->stack
      = sample_unwind (timelines->collector, timeline->thread, event,
		       timelines->options.with_kernel, &chain);
  timeline->cause = cause_of_switch (&timelines->causes, event, &chain);
  timeline->has_cause = true;
}

static void
take_probe (struct timelines *timelines, struct timeline *timeline,
	    const struct event *event)
{
  const struct event_probe *probe = &event->probe;
  if (timeline->list == LIST_NONE)
    return;
  if (probe->finding == PROBE_RUNNABLE
      && (timeline->phase == PHASE_BLOCKED || timeline->list == LIST_ASLEEP))
    {
      timeline->woken_time = probe->end_time;
      move_to (timelines, timeline, LIST_NONE);
      return;
    }
  if (timeline->list == LIST_ASLEEP)
    {
      move_to (timelines, timeline, LIST_ASLEEP);
      return;
    }
  timeline->is_denied = probe->is_denied;
  if (probe->is_denied)
    memcpy (timelines->books.account->denied_name,
	    timeline->thread->process->name, ACCOUNT_NAME_SIZE);

  /* Only its CPU time tells whether a runnable thread runs, so that is asked again.  */
  bool is_in_doubt
      = timeline->phase == PHASE_UNKNOWN && probe->finding == PROBE_RUNNABLE;
  if (is_in_doubt && timeline->probe.finding == PROBE_RUNNABLE
      && probe->running_ns > timeline->probe.running_ns)
    {
      timeline->probe.running_ns = UINT64_MAX;
      is_in_doubt = false;
    }
  else
    timeline->probe = *probe;
  move_to (timelines, timeline,
	   is_in_doubt			     ? LIST_UNPROBED
	   : probe->finding >= PROBE_STOPPED ? LIST_ASLEEP
					     : LIST_NONE);
  if (probe->finding < PROBE_STOPPED)
    return;

  struct callchain chain;
  timeline->probed_state = cause_of_probe (&timelines->causes, event);
  if (timeline_wants_stack (timeline) && !probe->is_denied)
    timeline->probed_stack
	= sample_unwind (timelines->collector, timeline->thread, event,
			 event->sample.chain_count != 0, &chain);
}

/* What the scheduler has beyond the preemptions that we saw is the time after wake-ups.  */
static void
take_schedstat (struct timelines *timelines, struct timeline *timeline,
		uint64_t queued_ns)
{
  set_unsettled (timelines, timeline, false);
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

void
timeline_take_sample (struct timelines *timelines, struct thread *thread,
		      const struct event *event, struct sampled_stack stack)
{
  uint64_t time = time_of (timelines, event);
  struct timeline *timeline = timeline_of (timelines, thread, time);
  if (event->source != timelines->options.clock)
    return;
  find_running (timelines, timeline);

  /* Relatives hand the timer on, so a sample may come before its thread has used a period.  */
  uint64_t ran_ns = timeline->ran_ns;
  if (timeline->phase == PHASE_RUNNING && time > timeline->since)
    ran_ns += time - timeline->since;
  uint64_t ns
      = MIN (timelines->books.profile->metrics.items[event->source].period,
	     MAX (ran_ns, timeline->sampled_ns) - timeline->sampled_ns);
  timeline->sampled_ns += ns;
  ledger_pay (&timelines->books, stack.task, stack.stack, ns, false);
}

static void
take_kernel_sample (struct timelines *timelines, struct thread *thread,
		    const struct event *event)
{
  struct callchain chain;
  struct sampled_stack stack
      = sample_unwind (timelines->collector, thread, event, false, &chain);
  stack.stack = with_state (
      timelines, stack.task, stack,
      state_location (timelines->books.profile, STATE_IN_KERNEL));
  timeline_take_sample (timelines, thread, event, stack);
}

void
timeline_take (struct timelines *timelines, struct thread *thread,
	       const struct event *event)
{
  uint64_t time = time_of (timelines, event);
  struct timeline *timeline = timeline_of (timelines, thread, time);
  if (event->type == EVENT_PROBE)
    take_probe (timelines, timeline, event);
  else if (event->type == EVENT_SCHEDSTAT)
    take_schedstat (timelines, timeline, event->queued_ns);
  else if (event->type != EVENT_SAMPLE)
    take_switch (timelines, timeline, event, time);
  else if (timelines->collector->sources[event->source].is_of_switches)
    take_switch_stack (timelines, timeline, event);
  else if (event->source == timelines->options.clock)
    take_kernel_sample (timelines, thread, event);
}

/* Pay all that TIMELINE has so far.  Where the kernel is not sampled, each whole period without
   a sample was spent there; of the last part of a period nothing is known.  */
static void
settle (struct timelines *timelines, struct timeline *timeline)
{
  uint64_t period
      = timelines->books.profile->metrics.items[timelines->options.clock]
	    .period;
  uint64_t left
      = MAX (timeline->ran_ns, timeline->sampled_ns) - timeline->sampled_ns;
  uint64_t unknown
      = timelines->options.sees_kernel || timeline->has_lost_samples
	    ? left
	    : MIN (left, timeline->ran_ns % period);
  pay_state (timelines, timeline, STATE_IN_KERNEL, left - unknown);
  pay_state (timelines, timeline, STATE_UNSAMPLED, unknown);
  timelines->books.account->running_ns += timeline->sampled_ns + left;
  timeline->ran_ns = timeline->sampled_ns = 0;
  ledger_settle (&timeline->ledger, &timelines->books, true);
}

/* End the phase of TIMELINE at TIME, though no switch tells what an unknown one was.  */
static void
interrupt (struct timelines *timelines, struct timeline *timeline,
	   uint64_t time)
{
  const struct event_probe *probe = &timeline->probe;
  if (timeline->phase != PHASE_UNKNOWN || probe->end_time == 0
      || probe->finding != PROBE_GONE)
    leave (timelines, timeline, time, probe->running_ns == UINT64_MAX);
}

void
timeline_end (struct timelines *timelines, struct timeline *timeline,
	      uint64_t time)
{
  struct account_wall *account = timelines->books.account;
  const struct event_probe *probe = &timeline->probe;
  time = MIN (time, timelines->end_time);
  if (!timeline->has_run && timeline->woken_time == 0 && time > timeline->since
      && (probe->end_time == 0 || probe->finding >= PROBE_STOPPED))
    {
      struct wait wait = conclude_wait (
	  timelines, timeline, time,
	  sample_task (timelines->collector, timeline->thread,
		       timeline->thread->process->has_run
			   || !timelines->options.has_named_processes));
      ledger_pay (&timelines->books, wait.task, wait.stack, wait.ns, true);
      account->idle_unseen_ns += wait.sight == WAIT_SEEN ? 0 : wait.ns;
      account->idle_threads++;
      account->idle_ns += wait.ns;
    }
  else
    {
      interrupt (timelines, timeline, time);
      account->threads
	  += timeline->has_run || timeline->ledger.entries.count != 0;
    }
  settle (timelines, timeline);
  move_to (timelines, timeline, LIST_NONE);
  set_unsettled (timelines, timeline, false);
  timeline->thread->timeline = NULL;
  free (timeline);
}

void
timelines_before_change (struct timelines *timelines,
			 const struct event *event)
{
  struct thread *thread
      = map_get_pointer (&timelines->collector->tracker->threads, event->tid);
  struct timeline *timeline = thread != NULL ? thread->timeline : NULL;
  uint64_t time = event->time != 0 ? time_of (timelines, event) : 0;
  if (timeline == NULL || time == 0)
    return;

  /* /proc may have told of a thread before the record of its birth.  */
  if (event->type == EVENT_FORK)
    timeline_end (timelines, timeline, timeline->has_run ? time : 0);
  else if (event->type == EVENT_EXIT)
    {
      find_running (timelines, timeline);
      timeline_end (timelines, timeline, time);
    }
  else if (event->type == EVENT_NAME && event->name.is_exec)
    {
      find_running (timelines, timeline);
      leave (timelines, timeline, time, true);
      settle (timelines, timeline);
    }
}

void
timelines_after_change (struct timelines *timelines, const struct event *event)
{
  struct thread *thread
      = map_get_pointer (&timelines->collector->tracker->threads, event->tid);
  bool is_found
      = event->type == EVENT_NAME && (event->time == 0 || event->name.is_exec);
  if (thread == NULL || thread->timeline != NULL
      || (!is_found && event->type != EVENT_FORK))
    return;

  struct timeline *timeline
      = timeline_of (timelines, thread,
		     event->time != 0 ? time_of (timelines, event)
				      : timelines->options.start_time);
  if (event->time == 0)
    return;
  enter (timelines, timeline, is_found ? PHASE_RUNNING : PHASE_QUEUED,
	 timeline->since);
  timeline->knows_queued = !is_found;
  set_unsettled (timelines, timeline, is_found);
}

void
timelines_take_loss (struct timelines *timelines, const struct event *event)
{
  if (event->lost == 0)
    return;
  uint64_t start = map_get (&timelines->ring_times, event->ring);
  uint64_t end = time_of (timelines, event);
  MAP_FOREACH (slot, &timelines->collector->tracker->threads)
    {
      struct timeline *timeline
	  = ((struct thread *) map_pointer_in (slot))->timeline;
      if (timeline == NULL)
	continue;

      /* A thread that has not run since we came hardly began just then.  */
      if (!timeline->has_run)
	continue;
      interrupt (timelines, timeline, start);
      lose (timelines, timeline, end);
    }
}
