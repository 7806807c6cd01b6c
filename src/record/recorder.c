/* A live run: from opening the events to the last sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/recorder.h"

#include <signal.h>
#include <sys/prctl.h>

#include "collect/collect.h"
#include "collect/timeline.h"
#include "event/order.h"
#include "perf/attr.h"
#include "perf/unclone.h"
#include "profile/rank.h"
#include "profile/state.h"
#include "record/metrics.h"
#include "record/prober.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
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

static const struct spec *
lead_spec (const struct recorder *recorder)
{
  return &recorder->report.events[recorder->report.lead].spec;
}

static void
begin_collector (struct recorder *recorder)
{
  const struct run_settings *settings = &recorder->report.settings;
  bool has_proc = procfs_is_ours ();
  struct collect_options options = {
    .max_frames = settings->max_frames,
    .always_libdwfl = settings->always_libdwfl,

    .wants_names = settings->wants_names,
    .wants_ids = settings->wants_ids,
    .only_known = settings->short_tasks,
    .row_limit = log_wants (LOG_BINARIES) ? VERBOSE_TABLE_ROWS : TABLE_ROWS,
    .reread = has_proc ? procfs_reread : NULL,
    .is_alive = has_proc ? procfs_thread_is_alive : NULL,
  };
  recorder->collector
      = collect_begin (&options, recorder->profile, recorder->binaries);
  recorder->collector->awaited_pid = (uint32_t) recorder->target.launch.pid;

  /* This takes long enough to fill a ring, so it comes before they exist.  */
  bool with_kernel = false;
  for (size_t i = 0; i < recorder->report.event_count; i++)
    with_kernel |= recorder->report.events[i].spec.has_kernel_frames;
  char *text = with_kernel ? file_read_text ("/proc/kallsyms") : NULL;
  if (text != NULL)
    recorder->collector->kallsyms = recorder->kallsyms
	= kallsyms_begin (recorder->binaries, text, "/sys");
  recorder->report.lacks_kallsyms = with_kernel && recorder->kallsyms == NULL;
}

/* Tell the collector how to treat what the kernel has granted for REQUEST.  */
static void
describe_sources (struct recorder *recorder,
		  const struct sampler_request *request)
{
  const struct run_report *report = &recorder->report;
  for (size_t i = 0; i < request->spec_count; i++)
    {
      const struct spec *spec = i < report->event_count
				    ? &report->events[i].spec
				    : request->specs[i];
      const struct perf_event_attr *granted
	  = &recorder->sampler->sources[i].attr;
      recorder->collector->sources[i] = (struct collect_source){
	.with_kernel = spec->has_kernel_frames,
	.drops_user = spec->attr.exclude_user && !granted->exclude_user,
	.drops_kernel = spec->attr.exclude_kernel && !granted->exclude_kernel,
	.is_of_switches = i == report->event_count,
      };
    }
}

static void
begin_wall (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  const struct spec *clock = lead_spec (recorder);
  struct timeline_options options = {
    .clock = (uint32_t) report->lead,
    .sees_kernel
    = !recorder->sampler->sources[report->lead].attr.exclude_kernel,
    .with_kernel
    = clock->has_kernel_frames && report->settings.max_frames != 0,
    .has_switch_stacks = report->has_switch_stacks,
    .wait_metric = (uint32_t) report->event_count,
    .wall_metric = (uint32_t) report->event_count + 1,
    .start_time = recorder->start_time,
    .own_pid = (uint32_t) getpid (),
    .has_named_processes = report->settings.pids.count != 0,
  };
  recorder->collector->timelines
      = timelines_begin (recorder->collector, &options);
  report->ptrace_scope
      = file_read_number ("/proc/sys/kernel/yama/ptrace_scope", 0);

  recorder->prober = prober_begin (recorder->collector, recorder->sampler,
				   report->settings.stack_size, clock->period,
				   recorder->target.cgroup);
}

static bool
start_sampling (struct recorder *recorder, struct failure *why)
{
  struct run_report *report = &recorder->report;
  const struct run_settings *settings = &report->settings;
  struct target *target = &recorder->target;
  report->has_switch_stacks = settings->with_wall && settings->stack_size != 0
			      && report->can_unwind
			      && attr_may_sample_kernel ();
  struct sampler_request request = {
    .spec_count = report->event_count,
    .scope = !run_follows_tasks (settings) ? SCOPE_CPUS
	     : settings->command != NULL   ? SCOPE_COMMAND
					   : SCOPE_PROCESSES,
    .pids = target->pids.items,
    .pid_count = target->pids.count,
    .cgroup = target->cgroup,
    .stack_size = settings->stack_size,
    .wants_callers = settings->max_frames != 0,
    .wants_switches = settings->with_wall,
    .has_switch_stacks = report->has_switch_stacks,
  };
  for (size_t i = 0; i < report->event_count; i++)
    request.specs[i] = &report->events[i].spec;

  /* With privilege, wall time in the kernel gets its user stack even without --kernel.  */
  struct spec clock = *lead_spec (recorder);
  struct spec switches = spec_of_switches (clock.has_kernel_frames);
  if (report->has_switch_stacks)
    {
      clock.attr.exclude_kernel = 0;
      request.specs[report->lead] = &clock;
      request.specs[request.spec_count++] = &switches;
    }

  /* The command has been forked already, so it does not inherit this.  */
  priority_begin (&recorder->priority, &request);
  recorder->sampler = sampler_begin (&request, why);
  recorder->start_time = clock_ns (CLOCK_MONOTONIC);
  recorder->profile->run.start_ns = clock_ns (CLOCK_REALTIME);
  if (recorder->sampler == NULL)
    return false;
  target_start (target);
  if (settings->command == NULL)
    recorder->report.unsampled_children
	= target->family.count - target->pids.count;

  describe_sources (recorder, &request);
  if (settings->with_wall)
    begin_wall (recorder);
  if (request.scope != SCOPE_CPUS)
    recorder->unclone
	= unclone_begin (lead_spec (recorder), (uint32_t) target->launch.pid);
  if (target->pids.count != 0)
    recorder->runqueue
	= (struct runqueue){ .first.tid = target->pids.items[0],
			     .threads_are_new = settings->command != NULL };
  return true;
}

bool
recorder_begin (struct recorder *recorder, const struct run_settings *settings,
		const struct recorder_hooks *hooks, struct profile *profile,
		struct binaries *binaries, struct failure *why)
{
  struct run_report *report = &recorder->report;
  const char *servers = getenv ("DEBUGINFOD_URLS");
  *recorder = (struct recorder){
    .report = { .settings = *settings,
		.is_root = geteuid () == 0,
		.has_debuginfod = servers != NULL && servers[0] != '\0',
		.can_unwind = arch_host () != NULL },
    .target = { .settings = &report->settings, .cgroup = -1 },
    .hooks = *hooks,
    .profile = profile,
    .binaries = binaries,
  };
  if (sysconf (_SC_OPEN_MAX) < DESCRIPTOR_FLOOR)
    return fail (
	why, 0,
	_ ("too few file descriptors; raise 'ulimit -n' to at least %d"),
	DESCRIPTOR_FLOOR);
  if (!metrics_choose (report, why)
      || !target_begin (&recorder->target, hooks->prepare_command, why))
    return false;
  metrics_describe (report, profile);
  profile->run.rank = rank_from_environment ();
  begin_collector (recorder);
  return start_sampling (recorder, why);
}

/* The events are on by now, so nothing falls between this and their records.  */
static void
describe_running (struct recorder *recorder)
{
  struct event_sink sink = collect_sink (recorder->collector);
  AUTO_FREE struct id_list all = { 0 };
  const struct id_list *pids = &recorder->target.pids;
  if (pids->count == 0)
    {
      procfs_list (0, &all);
      pids = &all;
    }
  VECTOR_FOREACH (pid, pids)
    procfs_describe (*pid, &sink);
}

static void
take_event (void *context, const struct event *event)
{
  struct recorder *recorder = context;
  /* Stacks of switches are dropped on purpose.  */
  if (event->type == EVENT_LOST
      && sampler_is_ring_of_stacks (recorder->sampler, event->ring))
    return;
  struct event_sink sink = collect_sink (recorder->collector);
  recorder->collector->newest_time
      = order_newest_time (recorder->sampler->order);
  const struct metric *lead
      = &recorder->profile->metrics.items[recorder->report.lead];
  uint64_t samples = lead->samples;
  sink.take (sink.context, event);
  if (lead->samples != samples)
    runqueue_sample (&recorder->runqueue, event->tid, event->time);
  if (recorder->unclone != NULL
      && (event->type != EVENT_SAMPLE || lead->samples != samples))
    unclone_take (recorder->unclone, event);
}

static void
read_rings (struct recorder *recorder, bool is_last)
{
  if (recorder->prober != NULL)
    prober_prepare (recorder->prober);
  recorder->read_time = clock_ns (CLOCK_MONOTONIC);
  order_deliver (recorder->sampler->order, is_last,
		 &(struct event_sink){ take_event, recorder });
}

static void
drain (struct recorder *recorder, bool is_last)
{
  read_rings (recorder, is_last);
  if (recorder->prober != NULL && !is_last)
    prober_work (recorder->prober, false);

  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  if (recorder->unclone != NULL && !is_last)
    unclone_review (recorder->unclone, now);
  if (recorder->target.pids.count != 0)
    runqueue_look (&recorder->runqueue, now);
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

static uint64_t
elapsed_ns (const struct recorder *recorder)
{
  return clock_ns (CLOCK_MONOTONIC) - recorder->start_time;
}

static void
read_totals (struct recorder *recorder)
{
  for (size_t i = 0; i < recorder->report.event_count; i++)
    recorder->report.events[i].totals = sampler_totals (recorder->sampler, i);
}

/* Complete the profile, once all records have been taken and the totals have been read.  */
static void
complete_profile (struct recorder *recorder)
{
  collect_finish (recorder->collector);
  for (uint32_t i = 0; i < recorder->report.event_count; i++)
    {
      struct run_event *event = &recorder->report.events[i];
      event->scale = multiplexing_factor (&event->totals);
      profile_scale (recorder->profile, i, event->scale);
    }
}

pid_t
recorder_fork (struct recorder *recorder)
{
  uint64_t elapsed = elapsed_ns (recorder);
  read_totals (recorder);
  pid_t parent = getpid ();
  pid_t pid = fork ();
  if (pid != 0)
    return pid;

  /* Once we are killed, the files that it writes may be a later run's.  */
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  if (getppid () != parent)
    _exit (EXIT_FAILURE);
  priority_end (&recorder->priority);
  recorder->profile->run.duration_ns = elapsed;
  if (recorder->collector->timelines != NULL)
    recorder->collector->timelines->end_time = recorder->read_time;
  complete_profile (recorder);
  return 0;
}

/* Return what to wait for, and set *COUNT: signals, each ring, and then the end
   of each process.  */
static struct pollfd *
make_polls (const struct recorder *recorder, size_t *count)
{
  const struct sampler *sampler = recorder->sampler;
  const struct target *target = &recorder->target;
  *count = 1 + sampler->polls.count + target->pidfds.count;
  struct pollfd *polls = xcalloc (*count, sizeof *polls);
  polls[0] = (struct pollfd){ recorder->hooks.signal_fd, POLLIN, 0 };
  struct pollfd *ends = mempcpy (polls + 1, sampler->polls.items,
				 sampler->polls.count * sizeof *polls);
  for (size_t i = 0; i < target->pidfds.count; i++)
    ends[i] = (struct pollfd){ target->pidfds.items[i], POLLIN, 0 };
  return polls;
}

/* Like poll, and return whether it was woken; but meanwhile let any prober work when it is
   due.  */
static bool
wait_for (struct recorder *recorder, struct pollfd *polls, size_t count,
	  uint64_t timeout_ms)
{
  if (recorder->prober == NULL)
    return poll (polls, count, (int) timeout_ms) != 0;
  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  for (uint64_t end = now + timeout_ms * NS_PER_MS;;
       now = clock_ns (CLOCK_MONOTONIC))
    {
      uint64_t until = MIN (prober_due (recorder->prober), end);
      struct timespec timeout = { .tv_nsec = (long) (MAX (until, now) - now) };
      if (ppoll (polls, count, &timeout, NULL) != 0)
	return true;
      if (until == end)
	return false;
      read_rings (recorder, false);
      prober_work (recorder->prober, false);

      /* That spares us a waking of our own.  */
      if (prober_due (recorder->prober) > end)
	return false;
    }
}

static void
collect_until_over (struct recorder *recorder)
{
  const struct recorder_hooks *hooks = &recorder->hooks;
  const struct run_settings *settings = &recorder->report.settings;
  const struct collector *collector = recorder->collector;
  size_t poll_count;
  AUTO_FREE struct pollfd *polls = make_polls (recorder, &poll_count);
  struct pollfd *ends = polls + 1 + recorder->sampler->polls.count;
  uint64_t duration = settings->duration_ns ?: UINT64_MAX;
  uint64_t interval = settings->interval_ns ?: UINT64_MAX;
  uint64_t due = interval;
  uint64_t wait_ms = FIRST_WAIT_MS;
  uint64_t alert_until = 0;
  uint64_t batch_end = 0;
  for (uint64_t elapsed; (elapsed = elapsed_ns (recorder)) < duration;)
    {
      hooks->waiting (hooks->context, elapsed);
      uint64_t deadline = due > elapsed && due < duration ? due : duration;
      uint64_t left_ms = (deadline - elapsed) / NS_PER_MS + 1;
      bool was_woken
	  = wait_for (recorder, polls, poll_count, MIN (left_ms, wait_ms));
      if ((polls[0].revents != 0 && hooks->take_signals (hooks->context))
	  || target_is_over (&recorder->target, ends))
	break;

      /* An event whose tasks have all gone would wake us for ever.  */
      for (struct pollfd *ring = polls + 1; ring < ends; ring++)
	if ((ring->revents & (POLLHUP | POLLERR)) != 0)
	  ring->fd = -1;

      if (!was_woken && wait_ms == IDLE_WAIT_MS
	  && elapsed + wait_ms * NS_PER_MS < batch_end
	  && order_has_only_samples (recorder->sampler->order))
	continue;

      uint64_t changes = collector->changes;
      uint64_t jit_frames = collector->jit_frames;
      uint64_t missed = recorder->binaries->missed;
      priority_adjust (&recorder->priority, collector->tracker->live_threads,
		       collector->tracker->losses != 0);
      drain (recorder, false);
      if (recorder->binaries->missed != missed)
	alert_until = elapsed + ALERT_NS;
      uint64_t drained = elapsed_ns (recorder);
      if (hooks->snapshot (hooks->context, drained >= due) && drained >= due)
	due = (drained / interval + 1) * interval;
      batch_end = collector->jit_frames != jit_frames
		      ? 0
		      : MIN (elapsed + BATCH_NS, due);
      bool is_busy = collector->changes != changes || elapsed < alert_until;
      wait_ms = MIN (2 * wait_ms, is_busy ? BUSY_WAIT_MS : IDLE_WAIT_MS);
    }
}

/* The kernel's two accounts each miss something: that of the events, what tasks
   do as they exit; that of the process, children that nobody waited for.  But
   the first also has stolen time, which may be all that sets them apart.  */
static void
complete_cpu_time (struct run_report *report, bool has_children)
{
  /* Attached, the process's account has no children to compare with.  */
  if (report->settings.command == NULL && has_children)
    report->stolen_share = 0;
  uint64_t running_ns = report->events[report->lead].totals.enabled_ns;
  uint64_t stolen = (uint64_t) ((double) running_ns * report->stolen_share);
  if (report->account.duplicate_samples == 0
      && running_ns > report->cpu_ns + stolen)
    {
      report->knows_kernel_time &= report->cpu_ns >= running_ns / 2;
      report->cpu_ns = running_ns;
    }
}

/* The kernel counts a tracepoint even when it has no room for the sample, so the total stays
   exact.  */
static void
add_lost_hits (struct recorder *recorder, uint32_t index)
{
  struct profile *profile = recorder->profile;
  const struct run_event *event = &recorder->report.events[index];
  uint64_t delivered = recorder->collector->sources[index].delivered;
  if (event->spec.attr.type != PERF_TYPE_TRACEPOINT || event->spec.period != 1
      || event->totals.count <= delivered
      || recorder->report.settings.short_tasks
      || recorder->collector->account.foreign_samples != 0)
    return;
  uint32_t location = state_location (profile, STATE_LOST);
  struct task task = { "[unknown]", "[unknown]", .rank = profile->run.rank };
  profile_add_stack (
      profile, profile_task (profile, &task), index, &location, 1,
      (struct figure){ .weight = event->totals.count - delivered });
}

/* Stop sampling, take what is left in the rings, and complete the profile.  */
static void
finish_profile (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  struct profile_run *run = &recorder->profile->run;
  struct cpu_time time;
  if (recorder->prober != NULL)
    {
      read_rings (recorder, false);
      prober_work (recorder->prober, true);
      recorder->collector->timelines->end_time = clock_ns (CLOCK_MONOTONIC);
    }
  sampler_stop (recorder->sampler);
  report->knows_kernel_time = target_cpu_time (&recorder->target, &time);
  if (report->knows_kernel_time)
    {
      report->cpu_ns = time.user_ns + time.kernel_ns;
      report->kernel_ns = time.kernel_ns;
    }
  run->duration_ns = elapsed_ns (recorder);
  drain (recorder, true);

  /* A loss at the very end is in no record.  But some kernels also count here
     the periods that a late timer has skipped.  */
  read_totals (recorder);
  uint64_t lost = 0;
  for (uint32_t i = 0; i < report->event_count; i++)
    {
      lost += report->events[i].totals.lost;
      add_lost_hits (recorder, i);
    }
  uint64_t untold = MAX (lost, run->lost) - run->lost;
  if (recorder->collector->full_rings.count != 0
      || !lead_spec (recorder)->is_time)
    run->lost += untold;
  else
    run->skipped += untold;
  if (report->settings.command != NULL && recorder->target.launch.pid == 0
      && run->lost == 0)
    report->survivors = tracker_running (recorder->collector->tracker);
  complete_profile (recorder);
}

static void
finish_event (struct recorder *recorder, size_t index)
{
  const struct run_report *report = &recorder->report;
  struct run_event *event = &recorder->report.events[index];
  const struct collect_source *source = &recorder->collector->sources[index];
  event->received = source->received;
  event->samples = recorder->profile->metrics.items[index].samples;
  event->weight = recorder->profile->metrics.items[index].weight;
  event->lacking_cpus = recorder->sampler->sources[index].lacking_cpus.count;
  if (!report->settings.short_tasks && !source->drops_kernel
      && !source->drops_user && report->account.duplicate_samples == 0
      && report->account.foreign_samples == 0)
    event->counted = (uint64_t) ((double) event->totals.count * event->scale);
}

static void
finish_report (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  const struct collector *collector = recorder->collector;
  const struct sampler *sampler = recorder->sampler;
  report->run = recorder->profile->run;

  report->folded_samples = recorder->profile->folded_samples;
  report->account = collector->account;
  if (run_follows_tasks (&report->settings))
    complete_cpu_time (report, collector->tracker->has_children);
  else
    report->cpus_changed
	= sampler_cpus_changed (sampler, report->run.duration_ns);
  report->ready_ns = runqueue_estimate (&recorder->runqueue, report->cpu_ns);
  report->timeslice_ns = runqueue_timeslice (&recorder->runqueue);
  for (size_t i = 0; i < report->event_count; i++)
    finish_event (recorder, i);
  report->rings_were_shrunk = sampler->was_shrunk;
  report->damaged_records = order_damaged (sampler->order);
}

static void
close_events (struct recorder *recorder)
{
  prober_end (recorder->prober);
  recorder->prober = NULL;
  sampler_end (recorder->sampler);
  recorder->sampler = NULL;
  unclone_end (recorder->unclone);
  recorder->unclone = NULL;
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
recorder_run (struct recorder *recorder, struct failure *why)
{
  struct cpu_time machine = { 0 };
  procfs_add_cpu_time (0, false, &machine);
  if (recorder->report.settings.command == NULL)
    describe_running (recorder);
  else if (!launch_release (&recorder->target.launch, why))
    return false;
  collect_until_over (recorder);
  recorder->report.stolen_share = stolen_share_since (&machine);
  finish_profile (recorder);
  finish_report (recorder);
  close_events (recorder);
  priority_end (&recorder->priority);
  recorder->hooks.take_signals (recorder->hooks.context);
  recorder->report.command_signal = recorder->target.launch.signal;
  return true;
}

void
recorder_end (struct recorder *recorder)
{
  close_events (recorder);
  runqueue_clear (&recorder->runqueue);
  collect_end (recorder->collector);
  kallsyms_end (recorder->kallsyms);
  target_end (&recorder->target);
}
