/* A live run: from opening the events to the last sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/recorder.h"

#include <signal.h>
#include <sys/prctl.h>

#include "bpf/fetcher.h"
#include "collect/collect.h"
#include "collect/timeline.h"
#include "event/order.h"
#include "perf/unclone.h"
#include "profile/rank.h"
#include "record/metrics.h"
#include "record/prober.h"
#include "record/setup.h"
#include "record/spell.h"
#include "record/tally.h"
#include "runtime/prepare.h"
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

/* A busy CPU fills its ring to the mark in a little more than that.  So when a ring has woken
   us, it is given the time to do so again, which halves our wakings.  */
#define FILL_WAIT_MS 150

/* Samples alone may wait for this long.  Between batches our tables fall out of
   the cache, so few large ones cost less.  But not while samples come in JIT
   code, which can be read only as long as its process lives.  */
#define BATCH_NS (500 * NS_PER_MS)

/* Once a file has gone before we came to it, we stay alert for this long.  */
#define ALERT_NS (60 * NS_PER_SECOND)

/* The descriptors that the hooks have us wait for.  */
#define HOOK_POLLS 2

/* With fewer, files could not be opened for their CFI and names.  */
#define DESCRIPTOR_FLOOR 32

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
  if (!metrics_choose (report, why))
    return false;

  /* Where BPF reads Python's frames, its trampolines would only slow it.  */
  if (settings->prepares_jit)
    recorder->prepared_runtimes
	= prepare_environment (settings->command, !setup_can_fetch (report));
  if (!target_begin (&recorder->target, hooks->prepare_command, hooks->context,
		     why))
    return false;
  metrics_describe (report, profile);
  profile->run.rank = rank_from_environment ();
  return setup_sampling (recorder, why);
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
  if (recorder->unclone != NULL && event->type != EVENT_FETCH
      && (event->type != EVENT_SAMPLE || lead->samples != samples))
    unclone_take (recorder->unclone, event);
}

static void
preview_events (void *context, const struct event *samples, size_t count)
{
  struct event_sink sink
      = collect_sink (((struct recorder *) context)->collector);
  sink.preview (sink.context, samples, count);
}

static void
read_rings (struct recorder *recorder, bool is_last)
{
  if (recorder->prober != NULL)
    prober_prepare (recorder->prober);
  recorder->read_time = clock_ns (CLOCK_MONOTONIC);
  order_deliver (recorder->sampler->order, is_last,
		 &(struct event_sink){ take_event, recorder, preview_events });
}

static void
drain (struct recorder *recorder, bool is_last)
{
  read_rings (recorder, is_last);
  if (recorder->prober != NULL && !is_last)
    prober_work (recorder->prober, false);

  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  if (!recorder->is_on)
    return;
  if (recorder->unclone != NULL && !is_last)
    unclone_review (recorder->unclone, now);
  if (recorder->target.pids.count != 0)
    runqueue_look (&recorder->runqueue, now);
}

void
recorder_drain (struct recorder *recorder)
{
  drain (recorder, false);
}

pid_t
recorder_fork (struct recorder *recorder)
{
  tally_read (recorder);
  pid_t parent = getpid ();
  pid_t pid = fork ();
  if (pid != 0)
    return pid;

  /* Once we are killed, the files that it writes may be a later run's.  */
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  if (getppid () != parent)
    _exit (EXIT_FAILURE);
  /* The processes end only in this copy, which shares BPF's maps and their files with us.  */
  recorder->collector->fetcher = NULL;
  recorder->collector->is_snapshot = true;
  priority_end (&recorder->priority);
  spell_stop_clock (recorder);
  if (recorder->prober != NULL)
    recorder->collector->timelines->end_time = recorder->read_time;
  tally_profile (recorder);
  return 0;
}

/* Return what to wait for, and set *COUNT: signals, keys, each ring, and then the end
   of each process.  */
static struct pollfd *
make_polls (const struct recorder *recorder, size_t *count)
{
  const struct sampler *sampler = recorder->sampler;
  const struct target *target = &recorder->target;
  *count = HOOK_POLLS + sampler->polls.count + target->pidfds.count;
  struct pollfd *polls = xcalloc (*count, sizeof *polls);
  polls[0] = (struct pollfd){ recorder->hooks.signal_fd, POLLIN, 0 };
  polls[1] = (struct pollfd){ recorder->hooks.key_fd, POLLIN, 0 };
  struct pollfd *ends = mempcpy (polls + HOOK_POLLS, sampler->polls.items,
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

/* Return whether the samples that wait may be cut, and have just had BPF loaded for that.  */
static bool
may_need_bpf (struct recorder *recorder)
{
  return recorder->report.settings.stack_limit != 0
	 && fetcher_obstacle (recorder->fetcher) == OBSTACLE_NONE
	 && !fetcher_is_running (recorder->fetcher)
	 && order_has_full_stack (recorder->sampler->order)
	 && fetcher_start (recorder->fetcher, FETCHER_STACKS);
}

/* Switch sampling on or off, if that is due; ELAPSED is as for the hook.  */
static bool
switch_sampling (struct recorder *recorder, uint64_t elapsed)
{
  recorder->wants_on |= spell_is_delayed (recorder)
			&& elapsed >= recorder->report.settings.delay_ns;
  if (recorder->wants_on == recorder->is_on)
    return false;
  read_rings (recorder, false);
  if (recorder->wants_on)
    spell_begin (recorder);
  else
    {
      spell_stop (recorder);
      read_rings (recorder, false);
      spell_end (recorder);
    }
  return true;
}

static void
collect_until_over (struct recorder *recorder)
{
  const struct recorder_hooks *hooks = &recorder->hooks;
  const struct run_settings *settings = &recorder->report.settings;
  const struct collector *collector = recorder->collector;
  size_t poll_count;
  AUTO_FREE struct pollfd *polls = make_polls (recorder, &poll_count);
  struct pollfd *ends = polls + HOOK_POLLS + recorder->sampler->polls.count;
  uint64_t duration = settings->duration_ns ?: UINT64_MAX;
  uint64_t interval = settings->interval_ns ?: UINT64_MAX;
  uint64_t due = interval;
  uint64_t wait_ms = FIRST_WAIT_MS;
  uint64_t alert_until = 0;
  uint64_t batch_end = 0;
  for (;;)
    {
      if (switch_sampling (recorder, recorder_elapsed (recorder)))
	alert_until = batch_end = 0;
      uint64_t elapsed = recorder_elapsed (recorder);
      bool is_delayed = spell_is_delayed (recorder);
      if (elapsed >= duration && !is_delayed)
	break;
      hooks->waiting (hooks->context, elapsed);
      uint64_t deadline = is_delayed ? MAX (settings->delay_ns, elapsed)
			  : due > elapsed && due < duration ? due
							    : duration;
      uint64_t left_ms = (deadline - elapsed) / NS_PER_MS + 1;
      bool was_woken
	  = wait_for (recorder, polls, poll_count, MIN (left_ms, wait_ms));
      if (((polls[0].revents | polls[1].revents) != 0
	   && hooks->take_input (hooks->context))
	  || target_is_over (&recorder->target, ends))
	break;

      /* An event whose tasks have all gone would wake us for ever.  */
      for (struct pollfd *ring = polls + HOOK_POLLS; ring < ends; ring++)
	if ((ring->revents & (POLLHUP | POLLERR)) != 0)
	  ring->fd = -1;

      if (!was_woken && wait_ms >= IDLE_WAIT_MS
	  && elapsed + wait_ms * NS_PER_MS < batch_end
	  && order_has_only_samples (recorder->sampler->order)
	  && !may_need_bpf (recorder))
	continue;

      uint64_t changes = collector->changes;
      uint64_t jit_frames = collector->jit_frames;
      uint64_t missed = recorder->binaries->missed;
      priority_adjust (&recorder->priority, collector->tracker->live_threads,
		       collector->tracker->losses != 0);
      drain (recorder, false);
      if (recorder->binaries->missed != missed)
	alert_until = elapsed + ALERT_NS;
      uint64_t drained = is_delayed ? 0 : recorder_elapsed (recorder);
      if (hooks->snapshot (hooks->context, drained >= due) && drained >= due)
	due = (drained / interval + 1) * interval;
      batch_end = collector->jit_frames != jit_frames
		      ? 0
		      : MIN (elapsed + BATCH_NS, due);
      bool is_busy = collector->changes != changes || elapsed < alert_until;
      wait_ms
	  = MIN (2 * wait_ms, is_busy			    ? BUSY_WAIT_MS
			      : was_woken && batch_end != 0 ? FILL_WAIT_MS
							    : IDLE_WAIT_MS);
    }
}

/* Stop sampling, take what is left in the rings, and complete the profile and the report.  */
static void
finish_profile (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  struct cpu_time time;
  if (recorder->prober != NULL)
    read_rings (recorder, false);
  if (recorder->is_on)
    spell_stop (recorder);
  sampler_stop (recorder->sampler);

  /* Only the events can tell what was used while they were on.  */
  report->knows_kernel_time = !run_starts_off (&report->settings)
			      && target_cpu_time (&recorder->target, &time);
  if (report->knows_kernel_time)
    {
      report->cpu_ns = time.user_ns + time.kernel_ns;
      report->kernel_ns = time.kernel_ns;
    }
  spell_stop_clock (recorder);
  drain (recorder, true);

  tally_finish (recorder);
}

static void
close_events (struct recorder *recorder)
{
  prober_end (recorder->prober);
  recorder->prober = NULL;
  fetcher_end (recorder->fetcher);
  recorder->fetcher = NULL;
  if (recorder->collector != NULL)
    recorder->collector->fetcher = NULL;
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
  /* Unless the events have been sampling while the outputs were got ready.  */
  if (recorder->report.settings.command != NULL
      || run_starts_off (&recorder->report.settings))
    spell_start_clock (recorder);
  if (!run_starts_off (&recorder->report.settings))
    {
      recorder->wants_on = true;
      spell_begin (recorder);
    }
  if (recorder->report.settings.command == NULL)
    describe_running (recorder);
  else if (!launch_release (&recorder->target.launch, why))
    return false;
  collect_until_over (recorder);
  recorder->report.stolen_share = stolen_share_since (&machine);
  finish_profile (recorder);
  close_events (recorder);
  priority_end (&recorder->priority);
  recorder->hooks.take_input (recorder->hooks.context);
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
