/* The events of a run, and the metrics that they become.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "record/metrics.h"

static struct metric
metric_of (const struct spec *spec)
{
  return (struct metric){
    .name = spec->name,
    .given = spec->given,
    .decoded = spec->given != NULL ? spec->decoded : NULL,
    .unit = spec->is_time ? UNIT_CPU_NANOSECONDS : UNIT_EVENTS,
    .period = spec->period,
    .frequency = spec->attr.freq ? spec->attr.sample_freq : 0,
    .gmon_unit = spec->gmon_unit,
  };
}

static bool
is_same_event (const struct spec *a, const struct spec *b)
{
  struct metric first = metric_of (a);
  struct metric second = metric_of (b);
  return metric_is_same (&first, &second);
}

static const char *
modes_of (const struct spec *spec)
{
  return spec->attr.exclude_kernel ? ":u"
	 : spec->attr.exclude_user ? ":k"
				   : "";
}

/* One event may be counted for user and for kernel code, under two names.  */
static bool
tell_apart (struct run_report *report, struct failure *why)
{
  bool has_twin[COUNT_OF (report->events)] = { false };
  for (size_t i = 0; i < report->event_count; i++)
    for (size_t j = 0; j < i; j++)
      {
	const struct spec *a = &report->events[j].spec;
	const struct spec *b = &report->events[i].spec;
	if (!is_same_event (a, b))
	  continue;
	if (a->is_time || strcmp (modes_of (a), modes_of (b)) == 0)
	  return fail (
	      why, 0,
	      _ ("the events '%s' and '%s' count the same; leave one out"),
	      a->given, b->given);
	has_twin[i] = has_twin[j] = true;
      }
  for (size_t i = 0; i < report->event_count; i++)
    {
      struct spec *spec = &report->events[i].spec;
      size_t length = strlen (spec->name);
      if (has_twin[i])
	snprintf (spec->name + length, sizeof spec->name - length, "%s",
		  modes_of (spec));
    }
  return true;
}

bool
metrics_choose (struct run_report *report, struct failure *why)
{
  const struct run_settings *settings = &report->settings;
  bool has_clock = false;
  bool takes_frequency = false;
  for (size_t i = 0; i < settings->event_count || i == 0
		     || (settings->with_wall && !has_clock);
       i++)
    {
      struct spec *spec = &report->events[report->event_count++].spec;
      if (!spec_parse (i < settings->event_count ? settings->events[i] : NULL,
		       settings->frequency, settings->with_kernel, spec, why))
	return false;
      takes_frequency |= !spec->has_own_rate;
      has_clock |= spec->is_time;
      report->lead = spec->is_time ? i : report->lead;
    }

  const struct spec *lead = &report->events[report->lead].spec;
  if (settings->frequency != 0 && !takes_frequency)
    return fail (why, 0,
		 _ ("both -F and the event '%s' give a rate; leave one out"),
		 lead->given);
  if (settings->with_wall && lead->attr.exclude_user)
    return fail (why, 0,
		 _ ("--wall needs the CPU time of user code, which '%s' "
		    "leaves out; take :k off it, and add --kernel"),
		 lead->given);
  return tell_apart (report, why);
}

void
metrics_describe (const struct run_report *report, struct profile *profile)
{
  for (size_t i = 0; i < report->event_count; i++)
    {
      struct metric metric = metric_of (&report->events[i].spec);
      profile_add_metric (profile, &metric);
    }
  if (!report->settings.with_wall)
    return;
  struct metric metric
      = { .name = METRIC_WAIT,
	  .unit = UNIT_NANOSECONDS,
	  .gmon_unit = 1,
	  .frequency = spec_rate (&report->events[report->lead].spec) };
  profile_add_metric (profile, &metric);
  metric.name = METRIC_WALL;
  profile->default_metric = profile_add_metric (profile, &metric);
}
