/* From events to a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/collect.h"

#include "collect/deep.h"
#include "collect/fetched.h"
#include "collect/jit.h"
#include "collect/preview.h"
#include "collect/python.h"
#include "collect/sample.h"
#include "collect/timeline.h"
#include "util/alloc.h"
#include "util/clock.h"

/* Room costs nothing until it is used, and spares copying as the tables grow.  */
#define FIRST_NODES 131072
#define FIRST_LOCATIONS 32768

/* The kernel lifts a throttle at the next tick.  A longer gap is a task that
   went to sleep.  */
#define THROTTLE_LIMIT (10 * NS_PER_MS)

/* The bytes of a stack that cost the program as much as the kernel's copy.  */
#define COPY_SIZE 32768

#define SWEEP_INTERVAL (10 * NS_PER_SECOND)

static void
process_ending (void *context, struct process *process, bool is_exec)
{
  struct collector *collector = context;
  python_finish (collector, process);
  jit_finish (collector, process, is_exec);
  struct thread *thread;
  LIST_FOREACH (thread, &process->threads, siblings)
    deep_forget (collector, thread);
  if (is_exec || process->samples == 0)
    return;
  struct account_row row = { .pid = process->pid,
			     .max_frames = process->max_frames,
			     .processes = 1,
			     .samples = process->samples,
			     .unplaced_samples = process->unplaced_samples };
  memcpy (row.name, process->name, sizeof row.name);
  account_add_process (&collector->account, &row);
}

static void
process_making_code (void *context, struct process *process)
{
  jit_prepare (context, process);
}

static void
process_mapping (void *context, struct process *process,
		 const struct event *event, const struct mapping *mapping)
{
  if (mapping->binary == NULL || mapping->binary->kind == BINARY_MISSING)
    jit_map (context, process, event);
  else
    python_map (context, process, mapping);
}

static void
process_forking (void *context, struct process *process,
		 struct process *parent)
{
  jit_fork (process, parent);
  python_fork (context, process, parent);
}

static bool
find_jit_rule (void *context UNUSED, struct process *process,
	       const struct frame *callee, const struct state *state,
	       struct rule *rule)
{
  return python_trampoline_rule (process, callee, state, rule)
	 || jit_rule (process, state, rule);
}

static void
thread_ending (void *context, struct thread *thread)
{
  struct collector *collector = context;
  deep_forget (collector, thread);
  if (thread->timeline != NULL)
    timeline_end (collector->timelines, thread->timeline,
		  collector->timelines->now);
}

struct collector *
collect_begin (const struct collect_options *options, struct profile *profile,
	       struct binaries *binaries)
{
  struct collector *collector = xcalloc (1, sizeof *collector);
  collector->options = *options;
  collector->profile = profile;
  collector->account.row_limit = options->row_limit;
  collector->tracker = tracker_begin (
      binaries, (struct tracker_observer){ process_ending, process_making_code,
					   process_mapping, process_forking,
					   thread_ending, collector });
  VECTOR_RESERVE (&profile->stacks, FIRST_NODES);
  VECTOR_RESERVE (&profile->locations, FIRST_LOCATIONS);
  collector->unwinder
      = unwind_begin (collector->tracker, options->always_libdwfl);
  unwind_use_rules (collector->unwinder,
		    (struct jit_rules){ find_jit_rule, collector });
  collector->pythons = pythons_begin (binaries->access);
  size_t limit = (size_t) options->max_frames + 1;
  collector->frames = xcalloc (limit, sizeof (struct frame));
  /* A mark may follow each frame, and there may be as many of Python.  */
  collector->locations = xcalloc (3 * limit + 1, sizeof *collector->locations);
  profile->run.max_frames = options->max_frames;
  return collector;
}

void
collect_finish (struct collector *collector)
{
  struct tracker *tracker = collector->tracker;
  struct account *account = &collector->account;
  if (collector->timelines != NULL)
    collector->timelines->now = collector->timelines->end_time;
  tracker_forget (tracker, UINT64_MAX, NULL);
  account_sort (account);
  account->unconfirmed_losses = collector->full_rings.count;
  account->exits = tracker->exits - collector->unseen_exits;
  account->dropped_execs = tracker->dropped_execs;
  memcpy (account->dropped_name, tracker->dropped_name, ACCOUNT_NAME_SIZE);
}

void
collect_end (struct collector *collector)
{
  if (collector == NULL)
    return;
  unwind_end (collector->unwinder);
  tracker_end (collector->tracker);
  timelines_end (collector->timelines);
  pythons_end (collector->pythons);
  fetched_clear (&collector->fetched);
  account_clear (&collector->account);
  map_clear (&collector->objects);
  map_clear (&collector->throttled);
  map_clear (&collector->full_rings);

  free (collector->frames);
  free (collector->locations);
  preview_clear (&collector->preview);
  free (collector);
}

static void
apply_reread (void *context, const struct event *event)
{
  tracker_apply (context, event);
}

/* Read the mappings of the process of THREAD again if records about it may be missing:
   after a loss, or when a sample lies outside its mappings, as after mremap.  */
static void
reread (struct collector *collector, struct thread *thread,
	const struct event *event)
{
  struct tracker *tracker = collector->tracker;
  struct process *process = thread->process;
  bool is_stale = process->losses_seen != tracker->losses;
  if (!is_stale
      && ((process->reread_time != 0
	   && event->time < process->reread_time + NS_PER_SECOND)
	  || (process->name[0] != '\0'
	      && (event->sample.mode != EVENT_IN_USER
		  || maps_find (&process->maps, event->sample.pc) != NULL))))
    return;
  if (collector->options.reread == NULL || thread->has_exited)
    return;

  tracker->reread_time = MAX (collector->newest_time, event->time);
  bool is_there = collector->options.reread (
      event->pid, event->tid,
      &(struct event_sink){ apply_reread, .context = tracker });
  process->is_doubtful = !is_there && (is_stale || process->is_doubtful);
  process->losses_seen = tracker->losses;
  process->reread_time = tracker->reread_time;
  tracker->reread_time = 0;
}

/* Bring the process of THREAD up to date for the sample EVENT.  */
static void
refresh (struct collector *collector, struct thread *thread,
	 const struct event *event)
{
  reread (collector, thread, event);
  if (thread->process->move_checks != 0)
    tracker_check_moves (collector->tracker, thread->process, event->time);
}

/* A thread born while we were attaching has both an inherited event and one
   of its own.  Of each source, only the first to be heard from on each CPU counts.  */
static bool
is_duplicate (struct thread *thread, const struct event *event)
{
  if (event->source_id == 0)
    return false;
  uint64_t *first
      = map_at (&thread->source_ids, map_pair (event->source, event->ring));
  if (*first == 0)
    *first = event->source_id;
  return *first != event->source_id;
}

static bool
is_foreign (const struct event *event)
{
  return event->pid == 0 || event->pid == UINT32_MAX || event->tid == 0
	 || event->tid == UINT32_MAX;
}

static bool
has_timeline (const struct collector *collector, const struct event *event)
{
  return collector->timelines != NULL && !collector->is_paused
	 && !is_foreign (event)
	 && event->pid != collector->timelines->options.own_pid;
}

/* Take an event that only --wall has a use for.  */
static void
take_for_wall (struct collector *collector, const struct event *event)
{
  if (!has_timeline (collector, event))
    return;
  struct thread *thread = tracker_thread (collector->tracker, event);
  if (thread->has_exited || is_duplicate (thread, event))
    return;
  if (event->type == EVENT_SAMPLE || event->type == EVENT_PROBE)
    refresh (collector, thread, event);
  timeline_take (collector->timelines, thread, event);
}

static void
take_sample (struct collector *collector, const struct event *event)
{
  const struct event_sample *sample = &event->sample;
  struct collect_source *source = &collector->sources[event->source];
  if (source->is_of_switches
      || (sample->mode == EVENT_IN_USER ? source->drops_user
					: source->drops_kernel))
    {
      take_for_wall (collector, event);
      return;
    }
  if (is_foreign (event) || sample->mode == EVENT_ELSEWHERE)
    {
      bool is_idle = event->pid == 0 && !sample->has_user_side
		     && sample->mode == EVENT_IN_KERNEL;
      collector->account.foreign_samples += !is_idle;
      collector->profile->run.received += !is_idle;
      source->received += !is_idle;
      return;
    }

  struct thread *thread = tracker_thread (collector->tracker, event);
  if (is_duplicate (thread, event))
    {
      collector->account.duplicate_samples++;
      return;
    }
  if (fetched_is_overhead (collector, thread, event))
    return;
  collector->profile->run.received++;
  source->received++;
  refresh (collector, thread, event);
  struct sampled_stack stack = sample_add (collector, thread, event);
  if (has_timeline (collector, event) && !thread->has_exited)
    timeline_take_sample (collector->timelines, thread, event, stack);
}

static void
take_change (struct collector *collector, const struct event *event)
{
  collector->changes++;
  if (collector->timelines != NULL)
    timelines_before_change (collector->timelines, event);
  uint64_t exits = collector->tracker->exits;
  tracker_apply (collector->tracker, event);
  collector->unseen_exits
      += collector->is_paused ? collector->tracker->exits - exits : 0;
  if (has_timeline (collector, event))
    timelines_after_change (collector->timelines, event);
}

static void
take_gap (struct collector *collector, const struct event *event)
{
  struct profile_run *run = &collector->profile->run;
  if (event->type == EVENT_LOST)
    {
      run->lost += event->lost;
      uint64_t start
	  = map_get (&collector->full_rings, event->ring) ?: event->time;
      if (event->lost == 0)
	*map_at (&collector->full_rings, event->ring) = event->time ?: 1;
      else
	{
	  profile_add_gap (collector->profile, GAP_LOST, event->lost, start,
			   event->time);
	  map_remove (&collector->full_rings, event->ring);
	}
      if (collector->timelines != NULL && !collector->is_paused)
	timelines_take_loss (collector->timelines, event, start);
      tracker_apply (collector->tracker, event);
      return;
    }

  /* Time is counted when the throttle starts, and corrected when it ends.  */
  uint64_t until = map_get (&collector->throttled, event->ring);
  if (until != 0 && until - event->time <= THROTTLE_LIMIT)
    run->throttled_ns -= until - event->time;
  map_remove (&collector->throttled, event->ring);
  if (event->type == EVENT_THROTTLE)
    {
      run->throttled_ns += THROTTLE_LIMIT;
      profile_add_gap (collector->profile, GAP_THROTTLED, 1, event->time,
		       event->time);
      *map_at (&collector->throttled, event->ring)
	  = event->time + THROTTLE_LIMIT;
    }
}

static bool
is_wanted (struct collector *collector, const struct event *event)
{
  if (!collector->options.only_known || event->time == 0)
    return true;
  if (event->type == EVENT_NAME && event->name.is_exec
      && event->pid == collector->awaited_pid)
    {
      collector->awaited_pid = 0;
      return true;
    }
  if (event->type != EVENT_FORK)
    return tracker_process (collector->tracker, event->pid) != NULL;

  const struct process *parent
      = tracker_process (collector->tracker, event->fork.parent_pid);
  if (parent == NULL && event->pid != event->fork.parent_pid)
    tracker_drop (collector->tracker, event->pid);
  return parent != NULL;
}

/* Count EVENT, which the kernel has paid for whether we want it or not.  */
static void
count_cost (struct collector *collector, const struct event *event)
{
  struct collect_source *source = &collector->sources[event->source];
  collector->switches += event->type == EVENT_SWITCH_IN;
  if (event->type != EVENT_SAMPLE)
    return;
  source->delivered++;
  if (source->is_of_switches && event->sample.has_user_side)
    collector->switch_stacks
	+= 1 + fetched_size (&collector->fetched) / COPY_SIZE;
}

static void
take_wanted (struct collector *collector, const struct event *event)
{
  if (event->type == EVENT_SAMPLE)
    take_sample (collector, event);
  else if (event->type >= EVENT_SWITCH_IN)
    take_for_wall (collector, event);
  else if (event->pid != 0 && event->tid != 0)
    take_change (collector, event);
}

/* Code that BPF has sent once is not sent again, whoever's it was.  */
static void
take_fetch (struct collector *collector, const struct event *event)
{
  bool is_ours = !is_foreign (event) && is_wanted (collector, event);
  struct thread *thread
      = is_ours ? tracker_thread (collector->tracker, event) : NULL;
  fetched_take (collector, &collector->pythons->codes, thread, event);
  if (thread != NULL)
    python_announce (collector, thread->process);
}

static void
take (void *context, const struct event *event)
{
  struct collector *collector = context;
  struct tracker *tracker = collector->tracker;
  if (event->type == EVENT_FETCH)
    {
      take_fetch (collector, event);
      return;
    }
  count_cost (collector, event);
  if (event->type == EVENT_LOST || event->type == EVENT_THROTTLE
      || event->type == EVENT_UNTHROTTLE)
    take_gap (collector, event);
  else if (event->type == EVENT_SKIPPED)
    collector->profile->run.skipped += event->lost;
  else if (event->type != EVENT_OTHER && is_wanted (collector, event))
    take_wanted (collector, event);
  fetched_finish (collector);

  if (collector->losses_swept != tracker->losses
      && collector->options.is_alive != NULL
      && event->time > collector->sweep_time + SWEEP_INTERVAL)
    {
      /* The first round only starts the clock, so that nothing goes whose
	 samples are still waiting.  */
      tracker_forget (tracker, collector->sweep_time,
		      collector->options.is_alive);
      if (collector->sweep_time != 0)
	collector->losses_swept = tracker->losses;
      collector->sweep_time
	  = collector->losses_swept == tracker->losses ? 0 : event->time;
    }
}

static void
preview (void *context, const struct event *samples, size_t count)
{
  preview_samples (context, samples, count);
}

struct event_sink
collect_sink (struct collector *collector)
{
  return (struct event_sink){ take, collector, preview };
}
