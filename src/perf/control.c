/* Switching a sampler's open events, and reading their totals.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/sampler.h"

#include <sys/ioctl.h>

#include "event/abi.h"
#include "util/alloc.h"
#include "util/clock.h"

/* An event that is disabled costs the program less than one whose ring is paused.  But disabling
   interrupts a CPU for each thread's event, so it is done only for up to so many.  */
#define DISABLE_LIMIT 64

uint64_t
sampler_lost_fetches (const struct sampler *sampler)
{
  uint64_t lost = 0;
  uint64_t values[2];
  VECTOR_FOREACH (event, &sampler->events)
    if (event->source == SAMPLER_OUTPUT
	&& read (event->fd, values, sizeof values) == sizeof values)
      lost += values[1];
  return lost;
}

/* A task that is born meanwhile may inherit the former state, so there is a second round.  */
void
sampler_switch (struct sampler *sampler, bool is_on)
{
  for (int round = 0; round < 2; round++)
    VECTOR_FOREACH (event, &sampler->events)
      if (event->source < sampler->source_count)
	ioctl (event->fd,
	       is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

void
sampler_stop (struct sampler *sampler)
{
  VECTOR_FOREACH (event, &sampler->events)
    ioctl (event->fd, PERF_EVENT_IOC_DISABLE, 0);
}

void
sampler_pause_stacks (struct sampler *sampler, bool is_paused, size_t threads)
{
  if (is_paused == sampler->is_paused)
    return;
  sampler->is_paused = is_paused;
  size_t source = sampler->source_count - 1;
  if (is_paused)
    sampler->is_disabled = !sampler->sources[source].attr.inherit
			   || threads * sampler->cpus.count <= DISABLE_LIMIT;
  if (!sampler->is_disabled)
    for (size_t i = sampler->cpus.count; i < sampler->polls.count; i++)
      ioctl (sampler->polls.items[i].fd, PERF_EVENT_IOC_PAUSE_OUTPUT,
	     (unsigned long) is_paused);
  else
    VECTOR_FOREACH (event, &sampler->events)
      if (event->source == source)
	ioctl (event->fd,
	       is_paused ? PERF_EVENT_IOC_DISABLE : PERF_EVENT_IOC_ENABLE, 0);
}

struct sampler_totals
sampler_totals (const struct sampler *sampler, size_t source)
{
  const struct perf_event_attr *attr = &sampler->sources[source].attr;
  struct sampler_totals totals
      = { .knows_lost = (attr->read_format & ABI_FORMAT_LOST) != 0 };
  uint64_t enabled_ns = 0;
  VECTOR_FOREACH (event, &sampler->events)
    {
      struct
      {
	uint64_t count, enabled_ns, running_ns, lost;
      } values = { 0 };
      if (event->source != source
	  || read (event->fd, &values, sizeof values) <= 0)
	continue;
      enabled_ns += values.enabled_ns;
      totals.count += values.count;
      totals.enabled_ns += values.running_ns;
      totals.lacking_ns += event->is_side_band ? values.running_ns : 0;
      totals.lost += values.lost;
    }

  /* A task's event for one CPU is enabled while the task runs on any.  */
  if (attr->inherit)
    enabled_ns /= sampler->cpus.count;
  if (attr->type != PERF_TYPE_SOFTWARE && enabled_ns > totals.enabled_ns)
    {
      totals.multiplexed_ns = enabled_ns - totals.enabled_ns;
      totals.enabled_ns = enabled_ns;
    }
  return totals;
}

bool
sampler_cpus_changed (const struct sampler *sampler, uint64_t elapsed_ns)
{
  AUTO_FREE struct id_list now = { 0 };
  procfs_cpus ("online", &now);
  bool changed = now.count != sampler->cpus.count
		 || memcmp (now.items, sampler->cpus.items,
			    now.count * sizeof *now.items)
			!= 0;

  /* The kernel times events by another clock than ours.  */
  uint64_t slack_ns = elapsed_ns / 100 + 10 * NS_PER_MS;
  uint64_t values[2];
  for (size_t i = 0; !changed && i < sampler->dummies.count; i++)
    changed = read (sampler->dummies.items[i], values, sizeof values)
		  == sizeof values
	      && values[1] + slack_ns < elapsed_ns;
  return changed;
}
