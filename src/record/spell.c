/* The spells in which a run samples.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/spell.h"

#include "collect/timeline.h"
#include "perf/unclone.h"
#include "record/prober.h"

void
spell_start_clock (struct recorder *recorder)
{
  struct profile *profile = recorder->profile;
  recorder->start_time = recorder->switch_time = clock_ns (CLOCK_MONOTONIC);
  profile->run.start_ns = clock_ns (CLOCK_REALTIME);
  if (profile->times != NULL)
    profile->times->origin = recorder->start_time;
}

/* Sampling has been off until NOW.  */
static void
count_pause (struct recorder *recorder, uint64_t now)
{
  if (!recorder->report.settings.starts_paused)
    return;
  recorder->profile->run.paused_ns += now - recorder->switch_time;
  profile_add_gap (recorder->profile, GAP_PAUSED, now - recorder->switch_time,
		   recorder->switch_time, now);
  recorder->switch_time = now;
}

void
spell_begin (struct recorder *recorder)
{
  const struct run_settings *settings = &recorder->report.settings;
  struct timelines *timelines = recorder->collector->timelines;
  if (spell_is_delayed (recorder))
    spell_start_clock (recorder);
  count_pause (recorder, clock_ns (CLOCK_MONOTONIC));
  if (run_starts_off (settings))
    {
      sampler_switch (recorder->sampler, true);
      if (recorder->unclone != NULL)
	unclone_restart (recorder->unclone);
      if (timelines != NULL)
	timelines_resume (timelines, clock_ns (CLOCK_MONOTONIC));
    }
  if (timelines != NULL)
    recorder->prober = prober_begin (
	recorder->collector, recorder->sampler, settings->stack_size,
	recorder_lead (recorder)->period, recorder->target.cgroup);
  if (recorder->target.pids.count != 0)
    recorder->runqueue
	= (struct runqueue){ .first.tid = recorder->target.pids.items[0],
			     .threads_are_new
			     = settings->command != NULL
			       && !run_starts_off (settings) };
  recorder->report.spells++;
  recorder->is_on = true;
  recorder->collector->is_paused = false;
}

void
spell_stop (struct recorder *recorder)
{
  if (recorder->prober != NULL)
    {
      prober_work (recorder->prober, true);
      prober_end (recorder->prober);
      recorder->prober = NULL;
      recorder->collector->timelines->end_time = clock_ns (CLOCK_MONOTONIC);
    }
  if (run_starts_off (&recorder->report.settings))
    sampler_switch (recorder->sampler, false);
  recorder->switch_time = clock_ns (CLOCK_MONOTONIC);
}

void
spell_end (struct recorder *recorder)
{
  struct run_report *report = &recorder->report;
  uint64_t cpu_ns
      = sampler_totals (recorder->sampler, report->lead).enabled_ns;
  if (recorder->collector->timelines != NULL)
    timelines_pause (recorder->collector->timelines);
  if (recorder->unclone != NULL)
    unclone_restart (recorder->unclone);
  report->ready_ns += runqueue_estimate (&recorder->runqueue,
					 cpu_ns - recorder->switch_cpu_ns);
  runqueue_clear (&recorder->runqueue);
  recorder->runqueue = (struct runqueue){ 0 };
  recorder->switch_cpu_ns = cpu_ns;
  recorder->is_on = false;
  recorder->collector->is_paused = true;
}

void
spell_stop_clock (struct recorder *recorder)
{
  struct profile *profile = recorder->profile;
  if (spell_is_delayed (recorder))
    return;
  uint64_t now = clock_ns (CLOCK_MONOTONIC);
  if (!recorder->is_on)
    count_pause (recorder, now);
  profile->run.duration_ns = now - recorder->start_time;
  if (profile->times != NULL)
    profile->times->length_ns
	= MAX (profile->times->length_ns, now - profile->times->origin);
}
