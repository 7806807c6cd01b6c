/* What weights measure, and when two metrics measure the same.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/metric.h"

#include "util/alloc.h"
#include "util/text.h"

void
metric_set_unit (struct metric *metric, bool is_time, const char *text,
		 struct intern *strings)
{
  metric->unit_name = NULL;
  if (is_time)
    metric->unit = strcmp (metric->name, "cpu-clock") == 0
			   || strcmp (metric->name, "task-clock") == 0
		       ? UNIT_CPU_NANOSECONDS
		       : UNIT_NANOSECONDS;
  else if (text == NULL || text[0] == '\0' || strcmp (text, "count") == 0)
    metric->unit = UNIT_EVENTS;
  else
    {
      AUTO_FREE char *safe = text_escape (text);
      metric->unit = UNIT_NAMED;
      metric->unit_name = intern_string (strings, safe);
    }
}

static void
append (struct metric_name *name, const char *text, size_t length)
{
  size_t used = strlen (name->text);
  snprintf (name->text + used, sizeof name->text - used, "%.*s", (int) length,
	    text);
}

/* Return whether WORD, a unit mask or a modifier of LENGTH bytes with its colon,
   has a say in which events count.  */
static bool
is_selective (const char *word, size_t length)
{
  static const char *const others[]
      = { ":u=",    ":k=",	 ":h=",	   ":mg=",     ":mh=",	    ":period=",
	  ":freq=", ":precise=", ":excl=", ":pinned=", ":hw_smpl=", ":cpu=" };
  for (size_t i = 0; i < COUNT_OF (others); i++)
    if (strncmp (word, others[i], strlen (others[i])) == 0)
      return false;
  return length < 2 || !startswith (word + length - 2, "=0");
}

struct metric_name
metric_encoding (const char *words)
{
  struct metric_name name = { "" };
  for (size_t length; *words != '\0'; words += length)
    {
      length = 1 + strcspn (words + 1, ":");
      if (is_selective (words, length))
	append (&name, words, length);
    }
  for (char *at = name.text; *at != '\0'; at++)
    if (*at >= 'A' && *at <= 'Z')
      *at = (char) (*at - 'A' + 'a');
  return name;
}

struct metric_name
metric_name (const struct metric *metric)
{
  struct metric_name name = { "" };
  const char *colons
      = metric->decoded != NULL ? strstr (metric->decoded, "::") : NULL;

  /* The kernel's generic events have short names, unless they have unit masks.  */
  if (colons == NULL || metric->given == NULL || metric_is_time (metric)
      || (startswith (metric->decoded, "perf::PERF_COUNT_")
	  && strchr (metric_encoding (colons + 2).text, ':') == NULL))
    {
      append (&name, metric->name, strlen (metric->name));
      return name;
    }

  /* libpfm4 leaves the code out of its reading of a raw event.  */
  const char *code = strstr (metric->given, "::");
  code = code != NULL ? code + 2 : metric->given;
  if (startswith (metric->decoded, "perf_raw::") && code[0] == 'r')
    snprintf (name.text, sizeof name.text, "r%llx",
	      strtoull (code + 1, NULL, 16));
  else
    name = metric_encoding (colons + 2);
  const char *dash = strrchr (metric->name, '-');
  if (dash != NULL && strcmp (dash, METRIC_SAMPLES_SUFFIX) == 0)
    append (&name, dash, strlen (dash));
  return name;
}

struct metric_name
metric_label (const struct metric *metric)
{
  struct metric_name label = metric_name (metric);
  if (label.text[0] == '\0')
    snprintf (label.text, sizeof label.text, "%s", _ ("(unnamed)"));
  size_t used = strlen (label.text);
  if (metric->unit_name != NULL)
    snprintf (label.text + used, sizeof label.text - used, " (%s)",
	      metric->unit_name);
  return label;
}

bool
metric_is_same (const struct metric *a, const struct metric *b)
{
  return a->unit == b->unit
	 && (a->unit != UNIT_NAMED || strcmp (a->unit_name, b->unit_name) == 0)
	 && (a->unit == UNIT_CPU_NANOSECONDS
	     || strcmp (metric_name (a).text, metric_name (b).text) == 0);
}

uint32_t
metric_find_same (const struct metric *metrics, size_t count,
		  const struct metric *wanted)
{
  /* A run may have one event twice, for user and for kernel code.  */
  uint32_t found = (uint32_t) count;
  for (uint32_t i = 0; i < count; i++)
    if (metric_is_same (&metrics[i], wanted)
	&& (found == count || strcmp (metrics[i].name, wanted->name) == 0))
      found = i;
  return found;
}

/* Return whether NAME is the argument of -e for METRIC, with or without its modifiers.  */
static bool
is_as_given (const struct metric *metric, const char *name)
{
  size_t length = strlen (name);
  return metric->given != NULL
	 && strncasecmp (metric->given, name, length) == 0
	 && (metric->given[length] == '\0' || metric->given[length] == ':');
}

uint32_t
metric_find_named (const struct metric *metrics, size_t count,
		   const char *name)
{
  uint32_t found = (uint32_t) count;
  size_t matches = 0;
  for (uint32_t i = 0; i < count; i++)
    if (strcasecmp (metric_type (&metrics[i]), name) == 0
	|| strcasecmp (metrics[i].name, name) == 0)
      return i;
    else if (is_as_given (&metrics[i], name) && matches++ == 0)
      found = i;
  return matches == 1 ? found : (uint32_t) count;
}

char *
metric_list (const struct metric *metrics, size_t count, bool by_type)
{
  char *list = NULL;
  for (size_t i = 0; i < count; i++)
    text_append (&list, ", ",
		 xstrdup (by_type ? metric_type (&metrics[i])
				  : metric_label (&metrics[i]).text));
  return list;
}

double
metric_sample_weight (const struct metric *metric)
{
  if (metric->samples != 0)
    return (double) metric->weight / (double) metric->samples;
  return metric_is_elapsed (metric) && metric->frequency != 0
	     ? 1e9 / (double) metric->frequency
	     : 0;
}

bool
metric_modes_differ (const struct metric *a, const struct metric *b)
{
  static const char *const modes[] = { ":u=1", ":k=1", ":h=1" };
  bool differ = false;
  for (size_t i = 0;
       a->decoded != NULL && b->decoded != NULL && i < COUNT_OF (modes); i++)
    differ |= (strstr (a->decoded, modes[i]) != NULL)
	      != (strstr (b->decoded, modes[i]) != NULL);
  return differ;
}
