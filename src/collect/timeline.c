/* Following each thread on and off the CPUs, for --wall.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/timeline.h"

#include "collect/charge.h"
#include "profile/state.h"
#include "util/alloc.h"
#include "util/clock.h"

/* Waits are probed from this age on, unless short ones must be seen too.  */
#define YOUNG_NS (2 * NS_PER_MS)

/* Waits from this length on are found without frequent probing.  */
#define LONG_NS (8 * NS_PER_MS)

/* A program with waits below this length may well have some that only steady probing finds.  */
#define BRIEF_NS (90 * NS_PER_MS)

/* A thread that was only preempted needs no figure of the scheduler, so it is settled once its
   ledger has so many entries.  */
#define LEDGER_SIZE 64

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
      charge_run (timelines, timeline, time);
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
      bool was_preempted = charge_wait (timelines, timeline, time);
      if (!was_preempted || timeline->ledger.entries.count >= LEDGER_SIZE)
	set_unsettled (timelines, timeline, true);
    }
  timeline->since = time;
}

/* Give up on the time of TIMELINE until TIME.  */
static void
lose (struct timelines *timelines, struct timeline *timeline, uint64_t time)
{
  uint64_t ns = MAX (time, timeline->since) - timeline->since;
  charge_state (timelines, timeline, STATE_LOST, ns,
		(struct ledger_term){ timeline->since, .to = time });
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

void
timeline_take_sample (struct timelines *timelines, struct thread *thread,
		      const struct event *event, struct sampled_stack stack)
{
  uint64_t time = time_of (timelines, event);
  struct timeline *timeline = timeline_of (timelines, thread, time);
  if (event->source != timelines->options.clock)
    return;
  find_running (timelines, timeline);
  charge_sample (timelines, timeline, time, stack);
}

static void
take_kernel_sample (struct timelines *timelines, struct thread *thread,
		    const struct event *event)
{
  struct callchain chain;
  struct sampled_stack stack
      = sample_unwind (timelines->collector, thread, event, false, &chain);
  stack.stack = charge_stack (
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
    {
      set_unsettled (timelines, timeline, false);
      charge_queued (timelines, timeline, event->queued_ns);
    }
  else if (event->type != EVENT_SAMPLE)
    take_switch (timelines, timeline, event, time);
  else if (timelines->collector->sources[event->source].is_of_switches)
    take_switch_stack (timelines, timeline, event);
  else if (event->source == timelines->options.clock)
    take_kernel_sample (timelines, thread, event);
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

/* Charge or hold the phase of TIMELINE until TIME.  */
static void
charge_until (struct timelines *timelines, struct timeline *timeline,
	      uint64_t time)
{
  const struct event_probe *probe = &timeline->probe;
  if (!timeline->has_run && timeline->woken_time == 0 && time > timeline->since
      && (probe->end_time == 0 || probe->finding >= PROBE_STOPPED))
    charge_hold (timelines, timeline, time);
  else
    {
      interrupt (timelines, timeline, time);
      timeline->has_waited |= timeline->ledger.entries.count != 0;
    }
}

/* Pay or hold all that TIMELINE has until TIME.  */
static void
pay_until (struct timelines *timelines, struct timeline *timeline,
	   uint64_t time)
{
  charge_until (timelines, timeline, time);
  charge_rest (timelines, timeline);
  move_to (timelines, timeline, LIST_NONE);
  set_unsettled (timelines, timeline, false);
}

void
timeline_end (struct timelines *timelines, struct timeline *timeline,
	      uint64_t time)
{
  pay_until (timelines, timeline, MIN (time, timelines->end_time));
  bool is_active = timeline->has_run || timeline->has_waited;
  charge_held (timelines, timeline, !is_active);
  timelines->books.account->threads += is_active;
  timeline->thread->timeline = NULL;
  free (timeline);
}

void
timeline_catch_up (struct timelines *timelines, struct timeline *timeline,
		   uint64_t time)
{
  /* A wait that goes on has had no time in the queue yet, so the scheduler need not be asked.  */
  bool was_unsettled = timeline->unsettled_since != 0;
  if (timeline->probe.end_time < time)
    charge_until (timelines, timeline, time);
  ledger_requeue (&timeline->ledger, 0);
  charge_rest (timelines, timeline);
  set_unsettled (timelines, timeline, was_unsettled);
}

void
timelines_pause (struct timelines *timelines)
{
  MAP_FOREACH (slot, &timelines->collector->tracker->threads)
    {
      struct timeline *timeline
	  = ((struct thread *) map_pointer_in (slot))->timeline;
      if (timeline != NULL)
	pay_until (timelines, timeline, timelines->end_time);
    }
}

void
timelines_resume (struct timelines *timelines, uint64_t time)
{
  timelines->options.start_time = timelines->now = timelines->brief_time
      = time;
  timelines->end_time = UINT64_MAX;
  timelines->births = 0;
  MAP_FOREACH (slot, &timelines->collector->tracker->threads)
    {
      struct thread *thread = map_pointer_in (slot);
      if (thread->has_exited
	  || thread->process->pid == timelines->options.own_pid)
	continue;
      timelines->births += thread->timeline != NULL;
      struct timeline *timeline = timeline_of (timelines, thread, time);
      timeline->knows_queued = false;
      enter (timelines, timeline, PHASE_UNKNOWN, time);
    }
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
  if (event->type == EVENT_FORK
      || (event->type == EVENT_EXIT && timelines->collector->is_paused))
    timeline_end (timelines, timeline, timeline->has_run ? time : 0);
  else if (event->type == EVENT_EXIT)
    {
      find_running (timelines, timeline);
      timeline_end (timelines, timeline, time);
    }
  else if (event->type == EVENT_NAME && event->name.is_exec
	   && !timelines->collector->is_paused)
    {
      find_running (timelines, timeline);
      leave (timelines, timeline, time, true);
      charge_rest (timelines, timeline);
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
timelines_take_loss (struct timelines *timelines, const struct event *event,
		     uint64_t full_time)
{
  if (event->lost == 0)
    return;
  uint64_t start
      = MIN (map_get (&timelines->ring_times, event->ring), full_time);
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
