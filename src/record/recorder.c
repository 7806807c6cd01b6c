/* A live run: from opening the events to the last sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/recorder.h"

#include <inttypes.h>
#include <unistd.h>

#include "profile/rank.h"
#include "profile/scale.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/i18n.h"
#include "util/log.h"

/* Rings wake us as they fill.  We also look by ourselves, so as
   to open the files of a new process while it lives: soon after processes have
   come or gone, and ever more rarely while none do.  */
#define FIRST_WAIT_MS 2
#define BUSY_WAIT_MS 10
#define IDLE_WAIT_MS 100

/* Samples alone may wait for this long.  Between batches our tables fall out of
   the cache, so few large ones cost less.  But not while samples come in JIT
   code, which can be read only as long as its process lives.  */
#define BATCH_NS (500 * NS_PER_MS)

/* Once a file has gone before we came to it, we stay alert for this long.  */
#define ALERT_NS (60 * NS_PER_SECOND)

/* With fewer, files could not be opened for their CFI and names.  */
#define DESCRIPTOR_FLOOR 32

/* Up to one part in so many of an event's time can go missing without any
   multiplexing, as its clocks are not all read at once.  */
#define MULTIPLEXING_PARTS 100

#define TABLE_ROWS 12
#define VERBOSE_TABLE_ROWS 100000

static void
describe_event (struct profile *profile, const struct spec *spec,
		const char *given)
{
  struct metric metric = {
    .name = spec->name,
    .given = given,
    .decoded = given != NULL ? spec->decoded : NULL,
    .unit = spec->is_time ? UNIT_CPU_NANOSECONDS : UNIT_EVENTS,
    .period = spec->period,
    .frequency = spec->attr.freq ? spec->attr.sample_freq : 0,
    .gmon_unit = spec->gmon_unit,
  };
  profile_add_metric (profile, &metric);
  profile->run.rank = rank_from_environment ();
}

static void
begin_collector (struct session *session, struct binaries *binaries)
{
  const struct options *options = session->options;
  bool has_proc = procfs_is_ours ();
  struct collect_options settings = {
    .max_frames = options->max_frames,
    .always_libdwfl = options->always_libdwfl,
    .with_kernel = !session->spec.attr.exclude_kernel,
    .wants_names = (options->needs & NEED_SYMBOLS) != 0,
    .wants_ids = (options->needs & NEED_IDS) != 0,
    .only_known = options->short_tasks,
    .row_limit = log_wants (LOG_BINARIES) ? VERBOSE_TABLE_ROWS : TABLE_ROWS,
    .reread = has_proc ? procfs_reread : NULL,
    .is_alive = has_proc ? procfs_thread_is_alive : NULL,
  };
  session->collector = collect_begin (&settings, session->profile, binaries);
  session->collector->awaited_pid = (uint32_t) session->target.launch.pid;

  /* This takes long enough to fill a ring, so it comes before they exist.  */
  char *text = settings.with_kernel ? file_read_text ("/proc/kallsyms") : NULL;
  if (text != NULL)
    session->collector->kallsyms = session->kallsyms
	= kallsyms_begin (binaries, text, "/sys");
}

bool
session_begin (struct session *session, struct results *results,
	       struct failure *why)
{
  const struct options *options = results->options;
  struct profile *profile = results->profile;
  *session = (struct session){ .options = options,
			       .profile = profile,
			       .binaries = results->binaries,
			       .snapshot.results = results };
  if (sysconf (_SC_OPEN_MAX) < DESCRIPTOR_FLOOR)
    return fail (
	why, 0,
	_ ("too few file descriptors; raise 'ulimit -n' to at least %d"),
	DESCRIPTOR_FLOOR);
  if (!spec_parse (options->event, options->frequency, options->with_kernel,
		   &session->spec, why)
      || !target_begin (&session->target, options, why))
    return false;
  describe_event (profile, &session->spec, options->event);
  begin_collector (session, results->binaries);

  const struct target *target = &session->target;
  bool with_kernel = !session->spec.attr.exclude_kernel;
  struct sampler_request request = {
    .spec = &session->spec,
    .scope = target->pids.ids.count == 0 || options->short_tasks ? SCOPE_CPUS
	     : target->is_command ? SCOPE_COMMAND
				  : SCOPE_PROCESSES,
    .pids = target->pids.ids.items,
    .pid_count = target->pids.ids.count,
    .cgroup = target->cgroup,
    .stack_size = options->stack_size,
    .wants_kernel_frames = with_kernel && options->max_frames != 0,
  };

  /* The command has been forked already, so it does not inherit this.  */
  priority_begin (&session->priority, &request);
  session->sampler = sampler_begin (&request, why);
  session->start_time = clock_ns (CLOCK_MONOTONIC);
  profile->run.start_ns = clock_ns (CLOCK_REALTIME);
  if (session->sampler == NULL)
    return false;
  target_start_clock (&session->target, options->short_tasks);

  const struct perf_event_attr *granted = &session->sampler->attr;
  session->collector->drops_kernel = !with_kernel && !granted->exclude_kernel;
  session->collector->drops_user
      = session->spec.attr.exclude_user && !granted->exclude_user;
  if (granted->inherit)
    session->broods
	= broods_begin (&session->spec, (uint32_t) target->launch.pid);
  if (target->pids.ids.count != 0)
    session->runqueue
	= (struct runqueue){ .first.tid = target->pids.ids.items[0],
			     .threads_are_new = target->is_command };

  if (!target->is_command)
    session->unsampled_children = target_warn_of_children (target);
  if (with_kernel && session->kallsyms == NULL)
    log_warning (_ ("kernel code will have no names, as /proc/kallsyms hides "
		    "its addresses; run with sudo, and with the sysctl "
		    "kernel.kptr_restrict below 2"));
  if (arch_host () == NULL && options->max_frames != 0)
    log_warning (_ ("cannot unwind stacks on this kind of CPU, so the profile "
		    "will be flat; -n 0 asks for just that"));
  return true;
}

/* Scripts search for these lines, so they are not translated.  */
static void
announce (const struct session *session)
{
  const struct perf_event_attr *attr = &session->sampler->attr;
  const struct id_list *pids = &session->target.pids;
  log_line (LOG_NORMAL,
	    "perf_event_attr configuration type=%" PRIx32 " config=%" PRIx64
	    " %s=%" PRIu64,
	    attr->type, (uint64_t) attr->config,
	    attr->freq ? "sample_freq" : "sample_period",
	    (uint64_t) attr->sample_period);
  if (session->options->cgroup != NULL)
    log_line (LOG_NORMAL, "Starting stack profile collection cgroup %s",
	      session->options->cgroup);
  else if (pids->ids.count == 0)
    log_line (LOG_NORMAL, "Starting stack profile collection systemwide");
  for (size_t i = 0; i < pids->ids.count; i++)
    log_line (LOG_NORMAL, "Starting stack profile collection pid %" PRIu32,
	      pids->ids.items[i]);
}

/* The events are on by now, so nothing falls between this and their records.  */
static void
describe_running (struct session *session)
{
  struct event_sink sink = collect_sink (session->collector);
  struct id_list all = { 0 };
  const struct id_list *pids = &session->target.pids;
  if (pids->ids.count == 0)
    {
      procfs_list (0, &all);
      pids = &all;
    }
  for (size_t i = 0; i < pids->ids.count; i++)
    procfs_describe (pids->ids.items[i], &sink);
  free (all.ids.items);
}

static void
take_event (void *context, const struct event *event)
{
  struct session *session = context;
  struct event_sink sink = collect_sink (session->collector);
  session->collector->newest_time
      = order_newest_time (session->sampler->order);
  uint64_t samples = session->profile->metric->samples;
  sink.take (sink.context, event);
  if (session->profile->metric->samples != samples)
    runqueue_sample (&session->runqueue, event->tid, event->time);
  if (session->broods != NULL)
    broods_take (session->broods, event);
}

static void
drain (struct session *session, bool is_last)
{
  order_deliver (session->sampler->order, is_last,
		 &(struct event_sink){ take_event, session });
  if (log_wants (LOG_BINARIES))
    log_flush ();

  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  if (session->broods != NULL && !is_last)
    broods_review (session->broods, now);
  if (session->target.pids.ids.count != 0)
    runqueue_look (&session->runqueue, now);
}

/* Return by how much the weights fall short, because the kernel lent the event's
   counter to others.  */
static double
multiplexing_factor (const struct sampler_totals *totals)
{
  uint64_t possible_ns = totals->enabled_ns - totals->lacking_ns;
  return totals->multiplexed_ns > possible_ns / MULTIPLEXING_PARTS
		 && totals->multiplexed_ns < possible_ns
	     ? (double) possible_ns
		   / (double) (possible_ns - totals->multiplexed_ns)
	     : 1;
}

/* Wait up to WAIT_MS for a ring, a signal or the end of a process.  POLLS has
   room for all of them.  Return whether one of those came.  */
static bool
wait_for_work (struct session *session, struct pollfd *polls, int wait_ms)
{
  struct target *target = &session->target;
  struct pollfd *rings = session->sampler->polls.items;
  size_t ring_count = session->sampler->polls.count;
  memcpy (polls, rings, ring_count * sizeof *polls);
  memcpy (polls + ring_count, target->polls.items,
	  target->polls.count * sizeof *polls);
  int ready = poll (polls, ring_count + target->polls.count, wait_ms);
  memcpy (target->polls.items, polls + ring_count,
	  target->polls.count * sizeof *polls);

  /* An event whose tasks have all gone would wake us for ever.  */
  for (size_t i = 0; i < ring_count; i++)
    if ((polls[i].revents & (POLLHUP | POLLERR)) != 0)
      rings[i].fd = -1;
  return ready != 0;
}

/* Start a snapshot if one has been asked for, or if *DUE has come.  */
static void
keep_outputs_current (struct session *session, uint64_t *due)
{
  uint64_t interval = session->options->interval_ns;
  uint64_t elapsed = clock_ns (CLOCK_MONOTONIC) - session->start_time;
  if (snapshot_is_done (&session->snapshot, false)
      && (session->target.wants_snapshot || elapsed >= *due))
    {
      struct sampler_totals totals = sampler_totals (session->sampler);
      snapshot_start (&session->snapshot, session->collector, elapsed,
		      multiplexing_factor (&totals), &session->priority);
      session->target.wants_snapshot = false;
      if (elapsed >= *due)
	*due = (elapsed / interval + 1) * interval;
    }
}

static void
collect_until_over (struct session *session)
{
  struct pollfd *polls
      = xcalloc (session->sampler->polls.count + session->target.polls.count,
		 sizeof *polls);
  const struct profile_run *run = &session->profile->run;
  uint64_t duration = session->options->duration_ns != 0
			  ? session->options->duration_ns
			  : UINT64_MAX;
  uint64_t due = session->options->interval_ns != 0
		     ? session->options->interval_ns
		     : UINT64_MAX;
  uint64_t seconds_shown = 0;
  uint64_t wait_ms = FIRST_WAIT_MS;
  uint64_t alert_until = 0;
  uint64_t batch_end = 0;
  for (uint64_t elapsed;
       (elapsed = clock_ns (CLOCK_MONOTONIC) - session->start_time)
       < duration;)
    {
      if (elapsed / NS_PER_SECOND != seconds_shown
	  && !session->target.is_command && !log_wants (LOG_SAMPLES))
	{
	  seconds_shown = elapsed / NS_PER_SECOND;
	  log_status (_ ("%" PRIu64 " s, %" PRIu64 " samples, %" PRIu64
			 " lost; Ctrl-C to finish"),
		      seconds_shown, run->received, run->lost);
	}

      uint64_t left_ms
	  = ((due > elapsed && due < duration ? due : duration) - elapsed)
		/ NS_PER_MS
	    + 1;
      bool was_woken = wait_for_work (
	  session, polls, (int) (left_ms < wait_ms ? left_ms : wait_ms));
      if (target_is_over (&session->target))
	break;

      if (!was_woken && wait_ms == IDLE_WAIT_MS
	  && elapsed + wait_ms * NS_PER_MS < batch_end
	  && order_has_only_samples (session->sampler->order))
	continue;

      uint64_t changes = session->collector->changes;
      uint64_t jit_frames = session->collector->jit_frames;
      uint64_t missed = session->binaries->missed;
      priority_adjust (&session->priority,
		       session->collector->tracker->live_threads,
		       session->collector->tracker->losses != 0);
      drain (session, false);
      if (session->binaries->missed != missed)
	alert_until = elapsed + ALERT_NS;
      keep_outputs_current (session, &due);
      batch_end = session->collector->jit_frames != jit_frames ? 0
		  : elapsed + BATCH_NS < due ? elapsed + BATCH_NS
					     : due;
      uint64_t longest
	  = session->collector->changes != changes || elapsed < alert_until
		? BUSY_WAIT_MS
		: IDLE_WAIT_MS;
      wait_ms = 2 * wait_ms < longest ? 2 * wait_ms : longest;
    }
  free (polls);
}

static void
measure_cpu_time (struct session *session)
{
  struct cpu_time time;
  session->knows_kernel_time = target_cpu_time (
      &session->target, session->options->short_tasks, &time);
  if (session->knows_kernel_time)
    {
      session->cpu_ns = time.user_ns + time.kernel_ns;
      session->kernel_ns = time.kernel_ns;
    }
}

/* The kernel's two accounts each miss something: that of the events, what tasks
   do as they exit; that of the process, children that nobody waited for.  But
   the first also has stolen time, which may be all that sets them apart.  */
static void
complete_cpu_time (struct session *session, uint64_t running_ns)
{
  bool follows_tasks
      = session->target.pids.ids.count != 0 && !session->options->short_tasks;

  /* Attached, the process's account has no children to compare with.  */
  if (follows_tasks && !session->target.is_command
      && session->collector->tracker->has_children)
    session->stolen_share = 0;
  uint64_t stolen = (uint64_t) ((double) running_ns * session->stolen_share);
  if (follows_tasks && session->collector->account.duplicate_samples == 0
      && running_ns > session->cpu_ns + stolen)
    {
      session->knows_kernel_time &= session->cpu_ns >= running_ns / 2;
      session->cpu_ns = running_ns;
    }
}

static bool
cpus_changed (const struct session *session)
{
  if (session->target.pids.ids.count != 0 && !session->options->short_tasks)
    return false;
  struct id_list now = { 0 };
  const struct id_list *before = &session->sampler->cpus;
  procfs_cpus ("online", &now);
  bool changed = now.ids.count != before->ids.count
		 || memcmp (now.ids.items, before->ids.items,
			    now.ids.count * sizeof (uint32_t))
			!= 0;
  free (now.ids.items);
  return changed
	 || sampler_lost_a_cpu (session->sampler,
				session->profile->run.duration_ns);
}

static void
finish (struct session *session)
{
  struct profile_run *run = &session->profile->run;
  sampler_stop (session->sampler);
  measure_cpu_time (session);
  run->duration_ns = clock_ns (CLOCK_MONOTONIC) - session->start_time;
  drain (session, true);
  log_clear_status ();

  /* A loss at the very end is in no record.  But some kernels also count here
     the periods that a late timer has skipped.  */
  struct sampler_totals totals = sampler_totals (session->sampler);
  uint64_t untold = totals.lost > run->lost ? totals.lost - run->lost : 0;
  if (session->collector->full_rings.count != 0 || !session->spec.is_time)
    run->lost += untold;
  else
    run->skipped += untold;
  complete_cpu_time (session, totals.enabled_ns);
  session->totals = totals;
  session->scale = multiplexing_factor (&totals);
  session->lacking_cpus = session->sampler->lacking_cpus.count;
  if (!session->options->short_tasks && !session->collector->drops_kernel
      && !session->collector->drops_user
      && session->collector->account.duplicate_samples == 0
      && session->collector->account.foreign_samples == 0)
    session->counted = (uint64_t) ((double) totals.count * session->scale);
  if (session->target.is_command && session->target.launch.pid == 0
      && run->lost == 0)
    session->survivors = tracker_running (session->collector->tracker);
  collect_finish (session->collector);
  scale_profile (session->profile, 0, session->scale);

  session->lost_is_uncertain
      = !totals.knows_lost
	&& session->collector->account.unconfirmed_losses != 0;
  session->rings_were_shrunk = session->sampler->was_shrunk;
  session->damaged_records = order_damaged (session->sampler->order);
  session->cpus_changed = cpus_changed (session);
  sampler_end (session->sampler);
  session->sampler = NULL;
  broods_end (session->broods);
  session->broods = NULL;
  priority_end (&session->priority);
  log_settings.is_buffered = false;
  target_start_writing (&session->target);
  snapshot_is_done (&session->snapshot, true);
}

static double
stolen_share_since (const struct cpu_time *before)
{
  struct cpu_time now = { 0 };
  procfs_add_cpu_time (0, false, &now);
  if (now.stolen_ns <= before->stolen_ns)
    return 0;
  double stolen = (double) (now.stolen_ns - before->stolen_ns);
  double busy = (double) (now.user_ns + now.kernel_ns)
		- (double) (before->user_ns + before->kernel_ns);
  return busy > 0 ? stolen / (stolen + busy) : 0;
}

bool
session_run (struct session *session, struct failure *why)
{
  struct cpu_time machine = { 0 };
  procfs_add_cpu_time (0, false, &machine);
  announce (session);
  if (!session->target.is_command)
    describe_running (session);
  else if (!launch_release (&session->target.launch, why))
    return false;
  log_settings.is_buffered = true;
  collect_until_over (session);
  session->stolen_share = stolen_share_since (&machine);
  finish (session);
  return true;
}

void
session_end (struct session *session)
{
  sampler_end (session->sampler);
  broods_end (session->broods);
  runqueue_clear (&session->runqueue);
  collect_end (session->collector);
  kallsyms_end (session->kallsyms);
  target_end (&session->target);
}
