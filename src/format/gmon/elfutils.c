/* What the gmon files of elfutils' eu-stackprof count.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/elfutils.h"

#include "profile/metric.h"
#include "util/clock.h"

/* The kernel's usual limit on a frequency, and a usual period for a clock.  */
#define LOWEST_PERIOD 100000

#define NAME_LIMIT 60

/* Put the name in SPEC, such as perf::PAGE-FAULTS:u, at NAME in our spelling.  */
static void
simplify (const char *spec, char *name, size_t room)
{
  const char *colons = strstr (spec, "::");
  if (colons != NULL)
    spec = colons + 2;
  if (strncasecmp (spec, "PERF_COUNT_SW_", 14) == 0
      || strncasecmp (spec, "PERF_COUNT_HW_", 14) == 0)
    spec += 14;
  size_t i = 0;
  for (; spec[i] != '\0' && spec[i] != ':' && i + 1 < room; i++)
    name[i] = (char) (spec[i] == '_'			 ? '-'
		      : spec[i] >= 'A' && spec[i] <= 'Z' ? spec[i] - 'A' + 'a'
							 : spec[i]);
  name[i] = '\0';
}

static bool
has_period (const char *spec)
{
  const char *at = spec != NULL ? strcasestr (spec, ":period=") : NULL;
  return at != NULL && strtoull (at + strlen (":period="), NULL, 0) != 0;
}

bool
elfutils_read_metric (const struct records_histogram *first,
		      struct metric *metric, struct intern *strings)
{
  if (first->bins == 0 || first->high - first->low != first->bins
      || strcmp (first->dimension, "seconds") == 0)
    return false;

  /* A dimension may have lost its last letter.  */
  char name[NAME_LIMIT + sizeof METRIC_SAMPLES_SUFFIX];
  simplify (metric->given ?: first->dimension, name, NAME_LIMIT);
  bool is_time = strcmp (name, "ticks") == 0 || strcmp (name, "cpu-clock") == 0
		 || startswith (name, "task-cloc");
  /* libpfm4's reading cannot tell: it has the rate as both a period and a frequency.  */
  bool is_period = metric->given != NULL
		       ? has_period (metric->given)
		       : is_time && first->rate >= LOWEST_PERIOD;
  metric->period = is_period ? first->rate
		   : is_time ? clock_reciprocal (first->rate)
			     : 1;
  metric->gmon_unit = 1;

  /* At a frequency, the file does not say how many events a sample stood for.  */
  if (!is_period)
    stpcpy (strchr (name, '\0'), METRIC_SAMPLES_SUFFIX);
  metric->name = is_time ? "cpu-clock" : intern_string (strings, name);
  metric_set_unit (metric, is_time, metric->unit_name, strings);
  return true;
}
