/* Choosing the event to sample, by libpfm4's names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/spec.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "perf/libpfm.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/i18n.h"
#include "util/log.h"
#include "util/vector.h"

/* The kernel's timers fire no more often than this, whatever is asked.  */
#define SHORTEST_PERIOD 10000

bool
spec_list (FILE *stream, struct failure *why)
{
  struct libpfm pfm;
  if (!libpfm_load (&pfm, why))
    return false;
  for (int pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++)
    {
      pfm_pmu_info_t unit = { .size = sizeof unit };
      if (pfm.get_pmu_info ((pfm_pmu_t) pmu, &unit) != PFM_SUCCESS
	  || !unit.is_present)
	continue;
      for (int index = unit.first_event; index != -1;
	   index = pfm.get_event_next (index))
	{
	  pfm_event_info_t event = { .size = sizeof event };
	  if (pfm.get_event_info (index, PFM_OS_PERF_EVENT_EXT, &event)
	      == PFM_SUCCESS)
	    fprintf (stream, "%s::%s\n", unit.name, event.name);
	}
    }
  return true;
}

/* The kernel's generic events have several names each; pick one, so that runs
   can be summed.  */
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
  const char *name = strstr (spec->decoded, "::");
  name = name != NULL ? name + 2 : "events";
  if (attr->type == PERF_TYPE_HARDWARE && attr->config < COUNT_OF (hardware))
    name = hardware[attr->config];
  else if (attr->type == PERF_TYPE_SOFTWARE
	   && attr->config < COUNT_OF (software))
    name = software[attr->config];

  /* Unit masks are part of the name; modifiers have values.  */
  size_t length = strcspn (name, "=");
  while (name[length] != '\0' && length > 0 && name[length] != ':')
    length--;
  for (size_t i = 0; i < length && i < sizeof spec->name - 1; i++)
    spec->name[i] = name[i] >= 'A' && name[i] <= 'Z'
			? (char) (name[i] - 'A' + 'a')
			: name[i];
}

static bool
encode (const char *text, bool with_kernel, struct spec *spec,
	struct failure *why)
{
  struct libpfm pfm;
  if (!libpfm_load (&pfm, why))
    return false;
  char *decoded = NULL;
  pfm_perf_encode_arg_t request
      = { .attr = &spec->attr, .fstr = &decoded, .size = sizeof request };
  /* libpfm ignores case by the locale's rules, and in Turkish I is not the
     capital of i.  */
  locale_t plain = newlocale (LC_ALL_MASK, "C", (locale_t) 0);
  locale_t usual = uselocale (plain);
  int status = pfm.get_os_event_encoding (
      text, with_kernel ? PFM_PLM3 | PFM_PLM0 : PFM_PLM3,
      PFM_OS_PERF_EVENT_EXT, &request);
  uselocale (usual);
  if (plain != (locale_t) 0)
    freelocale (plain);
  if (status == PFM_SUCCESS)
    snprintf (spec->decoded, sizeof spec->decoded, "%s", decoded);
  free (decoded);

  if (status == PFM_ERR_NOTFOUND)
    return fail (why, 0,
		 _ ("unknown event '%s'; --event-list shows the names"), text);
  if (status != PFM_SUCCESS)
    return fail (why, 0,
		 _ ("bad event '%s': %s; write NAME, NAME:freq=HZ or "
		    "NAME:period=N, with :u or :k for user or kernel code"),
		 text, pfm.strerror (status));
  if (with_kernel)
    spec->attr.exclude_kernel = 0;
  return true;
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

/* The unit follows from the event alone, so that any two runs can be summed.
   Hardware counts far too many events for gmon's small bins.  */
static uint64_t
choose_unit (const struct spec *spec)
{
  const struct perf_event_attr *attr = &spec->attr;
  if (attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT)
    return 1;
  if (attr->freq)
    return strstr (spec->name, "cycles") != NULL
		   || strstr (spec->name, "inst") != NULL
		   || strstr (spec->name, "clk") != NULL
	       ? 1000000
	       : 1000;
  uint64_t unit = 1;
  while (unit < NS_PER_SECOND && unit * 1000 <= spec->period)
    unit *= 1000;
  return unit;
}

bool
spec_parse (const char *text, uint64_t frequency, bool with_kernel,
	    struct spec *spec, struct failure *why)
{
  struct perf_event_attr *attr = &spec->attr;
  memset (spec, 0, sizeof *spec);
  attr->size = sizeof *attr;
  if (text == NULL)
    {
      attr->type = PERF_TYPE_SOFTWARE;
      attr->config = PERF_COUNT_SW_CPU_CLOCK;
      attr->exclude_kernel = !with_kernel;
      attr->exclude_hv = 1;
    }
  else if (!encode (text, with_kernel, spec, why))
    return false;

  if (attr->sample_period != 0 && frequency != 0)
    return fail (why, 0,
		 _ ("both -F and the event '%s' give a rate; leave one out"),
		 text);
  if (attr->sample_period == 0)
    {
      attr->freq = 1;
      attr->sample_freq = frequency != 0 ? frequency : SPEC_DEFAULT_FREQUENCY;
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

uint64_t
spec_rate (const struct spec *spec)
{
  if (spec->attr.freq)
    return spec->attr.sample_freq;

  /* An event with a fixed period may come in bursts of any speed.  */
  return spec->is_time ? NS_PER_SECOND / spec->period + 1 : 1000000;
}
