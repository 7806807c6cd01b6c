/* What the weights of a profile measure, and when two measure the same.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/metric.h"

#include <stdio.h>
#include <string.h>

#include "util/i18n.h"
#include "util/text.h"

struct profile_event
metric_copy (struct profile *profile, const struct profile_event *event)
{
  struct profile_event copy = *event;
  copy.name = profile_string (profile, event->name);
  copy.given = profile_string (profile, event->given);
  copy.decoded = profile_string (profile, event->decoded);
  copy.unit = profile_string (profile, event->unit);
  return copy;
}

const char *
metric_unit (struct profile *profile, const char *unit)
{
  if (unit == NULL || unit[0] == '\0' || strcmp (unit, "count") == 0)
    return NULL;
  char *safe = text_escape (unit);
  const char *copy = profile_string (profile, safe);
  free (safe);
  return copy;
}

bool
metric_is_cpu_time (const struct profile_event *event)
{
  return event->is_time
	 && (strcmp (event->name, "cpu-clock") == 0
	     || strcmp (event->name, "task-clock") == 0);
}

bool
metric_is_native (const struct profile_event *event)
{
  return event->is_time ? metric_is_cpu_time (event) : event->unit == NULL;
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
  return length < 2 || strncmp (word + length - 2, "=0", 2) != 0;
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
metric_name (const struct profile_event *event)
{
  struct metric_name name = { "" };
  const char *colons
      = event->decoded != NULL ? strstr (event->decoded, "::") : NULL;

  /* The kernel's generic events have short names, unless they have unit masks.  */
  if (colons == NULL || event->given == NULL || event->is_time
      || (strncmp (event->decoded, "perf::PERF_COUNT_", 17) == 0
	  && strchr (metric_encoding (colons + 2).text, ':') == NULL))
    {
      append (&name, event->name, strlen (event->name));
      return name;
    }

  /* libpfm4 leaves the code out of its reading of a raw event.  */
  const char *code = strstr (event->given, "::");
  code = code != NULL ? code + 2 : event->given;
  if (strncmp (event->decoded, "perf_raw::", 10) == 0 && code[0] == 'r')
    snprintf (name.text, sizeof name.text, "r%llx",
	      strtoull (code + 1, NULL, 16));
  else
    name = metric_encoding (colons + 2);
  const char *dash = strrchr (event->name, '-');
  if (dash != NULL && strcmp (dash, METRIC_SAMPLES_SUFFIX) == 0)
    append (&name, dash, strlen (dash));
  return name;
}

struct metric_name
metric_label (const struct profile_event *event)
{
  struct metric_name label = metric_name (event);
  if (label.text[0] == '\0')
    snprintf (label.text, sizeof label.text, "%s", _ ("(unnamed)"));
  size_t used = strlen (label.text);
  if (event->unit != NULL)
    snprintf (label.text + used, sizeof label.text - used, " (%s)",
	      event->unit);
  return label;
}

bool
metric_is_same (const struct profile_event *a, const struct profile_event *b)
{
  if (metric_is_cpu_time (a) && metric_is_cpu_time (b))
    return true;
  return a->is_time == b->is_time
	 && strcmp (a->unit != NULL ? a->unit : "",
		    b->unit != NULL ? b->unit : "")
		== 0
	 && strcmp (metric_name (a).text, metric_name (b).text) == 0;
}

bool
metric_modes_differ (const struct profile_event *a,
		     const struct profile_event *b)
{
  static const char *const modes[] = { ":u=1", ":k=1", ":h=1" };
  bool differ = false;
  for (size_t i = 0;
       a->decoded != NULL && b->decoded != NULL && i < COUNT_OF (modes); i++)
    differ |= (strstr (a->decoded, modes[i]) != NULL)
	      != (strstr (b->decoded, modes[i]) != NULL);
  return differ;
}
