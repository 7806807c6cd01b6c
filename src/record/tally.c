/* Completing a run's profile and report from the kernel's own counts.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/tally.h"

#include "bpf/fetcher.h"
#include "collect/collect.h"
#include "event/order.h"
#include "profile/state.h"

/* Up to one part in so many of an event's time can go missing without any
   multiplexing, as its clocks are not all read at once.  */
#define MULTIPLEXING_PARTS 100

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

void
tally_read (struct recorder *recorder)
{
  for (size_t i = 0; i < recorder->report.event_count; i++)
    recorder->report.events[i].totals = sampler_totals (recorder->sampler, i);
}

void
tally_profile (struct recorder *recorder)
{
  collect_finish (recorder->collector);
  for (uint32_t i = 0; i < recorder->report.event_count; i++)
    {
      struct run_event *event = &recorder->report.events[i];
      event->scale = multiplexing_factor (&event->totals);
      profile_scale (recorder->profile, i, event->scale);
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
      || (event->totals.knows_lost && event->totals.lost == 0)
      || recorder->report.settings.short_tasks
      || recorder->collector->account.foreign_samples != 0)
    return;
  uint32_t location = state_location (profile, STATE_LOST);
  struct task task = { "[unknown]", "[unknown]", .rank = profile->run.rank };
  uint64_t hits = event->totals.count - delivered;
  struct series *series
      = profile_add_stack (profile, profile_task (profile, &task), index,
			   &location, 1, (struct figure){ .weight = hits });
  if (series == NULL)
    return;
  struct series losses = series_cut (&profile->times->gaps[GAP_LOST],
				     profile->times->shift, STRETCH_ALL);
  if (series_sum (&losses, STRETCH_ALL).weight == 0)
    series_add (&losses, profile->times->shift,
		(struct moment){ { 0, profile->times->length_ns },
				 .figure.weight = hits });
  times_add_scaled (profile->times, series, &losses, hits);
  series_clear (&losses);
}

/* Count the UNTOLD losses, of which no record tells.  They came since a ring was last full, or
   else at any time.  */
static void
add_last_losses (struct recorder *recorder, uint64_t untold)
{
  const struct collector *collector = recorder->collector;
  uint64_t end = recorder->start_time + recorder->profile->run.duration_ns;
  uint64_t start
      = collector->full_rings.count != 0 ? end : recorder->start_time;
  MAP_FOREACH (slot, &collector->full_rings)
    start = MIN (start, slot->value);
  recorder->profile->run.lost += untold;
  profile_add_gap (recorder->profile, GAP_LOST, untold,
		   MAX (start, recorder->start_time), end);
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
  report->run.duration_ns -= report->run.paused_ns;

  report->folded_samples = recorder->profile->folded_samples;
  report->account = collector->account;
  if (run_follows_tasks (&report->settings))
    complete_cpu_time (report, collector->tracker->has_children);
  else
    report->cpus_changed
	= sampler_cpus_changed (sampler, recorder->profile->run.duration_ns);
  report->ready_ns += runqueue_estimate (
      &recorder->runqueue,
      report->cpu_ns - MIN (report->cpu_ns, recorder->switch_cpu_ns));
  report->timeslice_ns = runqueue_timeslice (&recorder->runqueue);
  for (size_t i = 0; i < report->event_count; i++)
    finish_event (recorder, i);
  report->obstacle = fetcher_obstacle (recorder->fetcher);
  report->rings_were_shrunk = sampler->was_shrunk;
  report->damaged_records = order_damaged (sampler->order);
}

void
tally_finish (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  struct profile_run *run = &recorder->profile->run;

  /* A loss at the very end is in no record.  But some kernels also count here
     the periods that a late timer has skipped.  */
  tally_read (recorder);
  uint64_t lost = 0;
  for (uint32_t i = 0; i < report->event_count; i++)
    lost += report->events[i].totals.lost;
  /* The kernel's records of a loss count those of BPF too.  */
  run->lost -= MIN (sampler_lost_fetches (recorder->sampler),
		    run->lost - MIN (run->lost, 1));
  uint64_t untold = MAX (lost, run->lost) - run->lost;
  if (recorder->collector->full_rings.count != 0
      || !recorder_lead (recorder)->is_time)
    add_last_losses (recorder, untold);
  else
    run->skipped += untold;
  for (uint32_t i = 0; i < report->event_count; i++)
    add_lost_hits (recorder, i);
  if (report->settings.command != NULL && recorder->target.launch.pid == 0
      && run->lost == 0)
    report->survivors = tracker_running (recorder->collector->tracker);
  tally_profile (recorder);
  finish_report (recorder);
}
