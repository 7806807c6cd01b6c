/* Choosing the event to sample, by libpfm4's names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/spec.h"

#include <fnmatch.h>

#include "perf/libpfm.h"
#include "perf/tracepoint.h"
#include "profile/metric.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/log.h"

/* The kernel's timers fire no more often than this, whatever is asked.  */
#define SHORTEST_PERIOD 10000

/* Runs are summed by name.  So an event has one, however it was spelt, and no
   other event has the same.  */
static void
choose_name (struct spec *spec)
{
  static const char *const hardware[]
      = { "cycles",	    "instructions",  "cache-refs", "cache-misses",
	  "branches",	    "branch-misses", "bus-cycles", "frontend-stalls",
	  "backend-stalls", "ref-cycles" };
  static const char *const software[]
      = { "cpu-clock",	  "task-clock",	  "page-faults",
	  "ctx-switches", "migrations",	  "minor-faults",
	  "major-faults", "align-faults", "emul-faults" };
  const struct perf_event_attr *attr = &spec->attr;
  const char *pmu_end = strstr (spec->decoded, "::");
  if (attr->type == PERF_TYPE_HARDWARE && attr->config < COUNT_OF (hardware))
    snprintf (spec->name, sizeof spec->name, "%s", hardware[attr->config]);
  else if (attr->type == PERF_TYPE_SOFTWARE
	   && attr->config < COUNT_OF (software))
    snprintf (spec->name, sizeof spec->name, "%s", software[attr->config]);
  else if (pmu_end == NULL || pmu_end[2] == ':')
    snprintf (spec->name, sizeof spec->name, "r%" PRIx64,
	      (uint64_t) attr->config);
  else
    snprintf (spec->name, sizeof spec->name, "%.*s",
	      (int) sizeof spec->name - 1, metric_encoding (pmu_end + 2).text);
}

static void
limit_rate (struct spec *spec)
{
  struct perf_event_attr *attr = &spec->attr;
  long setting
      = file_read_number ("/proc/sys/kernel/perf_event_max_sample_rate", 0);
  uint64_t limit = setting > 0 ? (uint64_t) setting : UINT64_MAX;
  if (spec->is_time && limit > NS_PER_SECOND / SHORTEST_PERIOD)
    limit = NS_PER_SECOND / SHORTEST_PERIOD;
  if (attr->freq
	  ? attr->sample_freq <= limit
	  : !spec->is_time || attr->sample_period >= NS_PER_SECOND / limit)
    return;

  log_warning (_ ("sampling at %" PRIu64
		  " Hz, the most that the kernel allows; see the sysctl "
		  "kernel.perf_event_max_sample_rate"),
	       limit);
  attr->sample_period = attr->freq ? limit : NS_PER_SECOND / limit;
}

/* Return whether the event NAME comes about once in a cycle.  */
static bool
is_incessant (const char *name)
{
  /* The kernel's names, and those of Intel, AMD and Arm.  */
  static const char *const patterns[] = {
    "cycles",
    "instructions",
    "bus-cycles",
    "ref-cycles",
    "unhalted_*_cycles",
    "cpu_clk_*unhalted*",
    "inst_retired:any*",
    "instruction*_retired",
    "cycles_not_in_halt",
    "retired_instructions",
    "cpu_cycles",
    "inst_retired",
  };
  for (size_t i = 0; i < COUNT_OF (patterns); i++)
    if (fnmatch (patterns[i], name, 0) == 0)
      return strchr (name, '=') == NULL;
  return false;
}

/* The unit follows from the event alone, so that gprof can sum any two runs.
   Hardware counts far too many events for gmon's small bins.  */
static uint64_t
choose_unit (const struct spec *spec)
{
  const struct perf_event_attr *attr = &spec->attr;
  if (attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT)
    return 1;
  if (attr->freq)
    return is_incessant (spec->name) ? 1000000 : 1000;
  uint64_t unit = 1;
  while (unit < NS_PER_SECOND && unit * 1000 <= spec->period)
    unit *= 1000;
  return unit;
}

/* Fill the ATTR and DECODED of SPEC from its text.  libpfm4 knows tracepoints only where
   debugfs is mounted.  */
static bool
encode (struct spec *spec, bool with_kernel, struct failure *why)
{
  bool ok = libpfm_encode (spec->given, with_kernel, &spec->attr,
			   spec->decoded, sizeof spec->decoded, why);
  if ((ok && spec->attr.type != PERF_TYPE_TRACEPOINT)
      || !tracepoint_is_name (spec->given))
    return ok;

  /* The complaint about a wrong unit mask is more to the point.  */
  struct failure ignored;
  bool is_known = !ok && why->error == EINVAL;
  snprintf (spec->decoded, sizeof spec->decoded, METRIC_TRACEPOINT_PREFIX "%s",
	    spec->given);
  return tracepoint_encode (spec->given, &spec->attr,
			    is_known ? &ignored : why);
}

/* Return whether the event of SPEC happens only in the kernel, and the user has not said
   where to count it.  */
static bool
needs_kernel (const struct spec *spec)
{
  const struct perf_event_attr *attr = &spec->attr;
  if (attr->type == PERF_TYPE_TRACEPOINT)
    return true;
  return attr->type == PERF_TYPE_SOFTWARE && attr->exclude_kernel
	 && strcasestr (spec->given, ":u") == NULL
	 && (attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES
	     || attr->config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

bool
spec_parse (const char *text, uint64_t frequency, bool with_kernel,
	    struct spec *spec, struct failure *why)
{
  struct perf_event_attr *attr = &spec->attr;
  memset (spec, 0, sizeof *spec);
  attr->size = sizeof *attr;
  spec->given = text;
  if (text == NULL)
    {
      attr->type = PERF_TYPE_SOFTWARE;
      attr->config = PERF_COUNT_SW_CPU_CLOCK;
      attr->exclude_kernel = !with_kernel;
      attr->exclude_hv = 1;
    }
  else if (!encode (spec, with_kernel, why))
    return false;

  /* The kernel's frames at the start or end of a system call are always the same.  */
  spec->needs_kernel = text != NULL && needs_kernel (spec);
  attr->exclude_kernel &= !spec->needs_kernel;
  spec->has_kernel_frames
      = with_kernel
	|| (!attr->exclude_kernel && !tracepoint_is_system_call (text ?: ""));
  if (attr->type == PERF_TYPE_TRACEPOINT && attr->sample_period == 0)
    attr->sample_period = 1;

  spec->has_own_rate = attr->sample_period != 0;
  if (!spec->has_own_rate)
    {
      attr->freq = 1;
      attr->sample_freq = frequency ?: SPEC_DEFAULT_FREQUENCY;
    }

  spec->is_time = attr->type == PERF_TYPE_SOFTWARE
		  && (attr->config == PERF_COUNT_SW_CPU_CLOCK
		      || attr->config == PERF_COUNT_SW_TASK_CLOCK);
  limit_rate (spec);
  spec->period = !attr->freq	 ? attr->sample_period
		 : spec->is_time ? NS_PER_SECOND / attr->sample_freq
				 : 0;
  choose_name (spec);
  spec->gmon_unit = choose_unit (spec);
  return true;
}

struct spec
spec_of_switches (bool with_kernel)
{
  struct spec spec = { .attr = { .type = PERF_TYPE_SOFTWARE,
				 .size = sizeof spec.attr,
				 .config = PERF_COUNT_SW_CONTEXT_SWITCHES,
				 .sample_period = 1,
				 .exclude_hv = 1 },
		       .period = 1,
		       .has_kernel_frames = with_kernel,
		       .needs_kernel = true };
  choose_name (&spec);
  return spec;
}

uint64_t
spec_rate (const struct spec *spec)
{
  if (spec->attr.freq)
    return spec->attr.sample_freq;
  return spec->is_time ? NS_PER_SECOND / spec->period + 1 : 0;
}
