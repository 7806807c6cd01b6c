/* The ten hottest functions, and the longest waits.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/digest.h"

#include "analysis/leaders.h"
#include "analysis/paths.h"
#include "output/labels.h"
#include "output/sheet.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/text.h"

#define PATH_ROWS 6

/* The columns before a function's name, and about those that its object takes.  */
#define FIGURES_WIDTH 30
#define OBJECT_WIDTH 14

/* From this room on, names are shortened so that a function and its caller share a line.  */
#define WIDE_ROOM 110

struct digest
{
  const struct profile *profile;
  struct leader leaders[LEADERS_LIMIT];
  size_t count;
  struct labels labels;
  /* For the names; and the columns before a caller, or zero if each has a line of its own.  */
  int room;
  int width;
};

static struct sheet_text
amount_of (const struct metric *metric, uint64_t weight)
{
  struct sheet_text amount;
  if (metric_is_time (metric))
    snprintf (amount.text, sizeof amount.text, "%.3f", clock_seconds (weight));
  else
    snprintf (amount.text, sizeof amount.text, "%" PRIu64, weight);
  return amount;
}

static const struct function *
function_at (const struct digest *digest, size_t row)
{
  return &digest->profile->functions.items[digest->leaders[row].function];
}

static struct favourite
caller_at (const struct digest *digest, size_t row)
{
  return digest->leaders[row].caller;
}

static char *
name_at (const struct digest *digest, size_t row)
{
  const struct function *function = function_at (digest, row);
  return labels_with_object (labels_text (&digest->labels, function),
			     digest->profile, function);
}

static char *
call_at (const struct digest *digest, size_t row)
{
  struct favourite caller = caller_at (digest, row);
  if (caller.thing == PROFILE_NONE)
    return xstrdup ("");
  return xasprintf (
      "  <- %s (%.0f%%)",
      labels_text (&digest->labels,
		   &digest->profile->functions.items[caller.thing]),
      percent_of (caller.weight, digest->leaders[row].self));
}

static void
print_row (const struct digest *digest, size_t row)
{
  const struct profile *profile = digest->profile;
  const struct leader *sum = &digest->leaders[row];
  AUTO_FREE char *name = name_at (digest, row);
  AUTO_FREE char *call = call_at (digest, row);
  bool is_beside = call[0] != '\0' && digest->width != 0;

  /* With one caller for each sample, a total would be far too low.  */
  char total[16] = "-";
  if (!profile->is_flat && profile->run.max_frames != 1)
    snprintf (total, sizeof total, "%.1f%%",
	      percent_of (sum->total, profile->metric->weight));
  log_line (LOG_NORMAL, "%6.1f%% %12s %7s  %s%*s%s",
	    percent_of (sum->self, profile->metric->weight),
	    amount_of (profile->metric, sum->self).text, total, name,
	    is_beside ? MAX (digest->width - sheet_columns (name), 0) : 0, "",
	    is_beside ? call : "");
  if (!is_beside && call[0] != '\0')
    log_line (LOG_NORMAL, "%*s%s", FIGURES_WIDTH, "", call);
}

static void
print_functions (struct digest *digest)
{
  const struct profile *profile = digest->profile;
  const struct metric *metric = profile->metric;
  bool has_callers = false;
  for (size_t i = 0; i < digest->count; i++)
    {
      uint32_t caller = caller_at (digest, i).thing;
      labels_add (&digest->labels, profile, function_at (digest, i));
      if (caller != PROFILE_NONE)
	labels_add (&digest->labels, profile,
		    &profile->functions.items[caller]);
      has_callers |= caller != PROFILE_NONE;
    }
  labels_finish (&digest->labels, digest->room >= WIDE_ROOM
				      ? (digest->room - 3 * OBJECT_WIDTH) / 2
				      : digest->room - OBJECT_WIDTH);
  const char *head = _ ("function (object)");
  int call_width = 0;
  digest->width = sheet_columns (head);
  for (size_t i = 0; i < digest->count; i++)
    {
      AUTO_FREE char *name = name_at (digest, i);
      AUTO_FREE char *call = call_at (digest, i);
      digest->width = MAX (digest->width, sheet_columns (name));
      call_width = MAX (call_width, sheet_columns (call));
    }
  if (digest->width + call_width > digest->room)
    digest->width = digest->room >= WIDE_ROOM ? digest->room - call_width : 0;

  const char *unit = metric_is_tracepoint (metric) ? _ ("events")
		     : metric_is_time (metric)	   ? _ ("seconds")
						   : metric->unit_name;
  if (!metric_is_native (metric) || metric_is_tracepoint (metric)
      || profile->metrics.count > 1)
    log_heading ("=== %s: %s ===", _ ("hottest functions"), metric->name);
  else
    log_heading ("=== %s ===", _ ("hottest functions"));
  log_line (LOG_NORMAL, "%7s %12s %7s  %s%*s%s", _ ("self"),
	    unit ?: metric->name, _ ("total"), head,
	    has_callers ? MAX (digest->width - sheet_columns (head), 0) + 2
			: 0,
	    "", has_callers ? _ ("hottest caller") : "");
  for (size_t i = 0; i < digest->count; i++)
    print_row (digest, i);
}

static void
print_paths (const struct profile *profile, bool inlines)
{
  const struct metric *metric = profile->metric;
  AUTO (paths_end) struct paths paths;
  paths_begin (&paths, profile, inlines);
  if (paths.count != 0)
    log_heading ("=== %s ===", metric_is_time (metric)
				   ? _ ("longest waits")
				   : _ ("most frequent stacks"));
  for (size_t i = 0; i < paths.count && i < PATH_ROWS; i++)
    log_line (LOG_NORMAL, "%6.1f%% %12s  %s",
	      percent_of (paths.items[i].weight, metric->weight),
	      amount_of (metric, paths.items[i].weight).text,
	      paths.items[i].text);
}

uint32_t
digest_print (const struct profile *profile, bool inlines, double *share)
{
  struct sheet sheet;
  sheet_begin (&sheet, stderr, profile);
  struct digest digest
      = { profile, .room = sheet_room (&sheet) - FIGURES_WIDTH };
  digest.count = leaders_find (profile, inlines, digest.leaders);
  uint32_t first = PROFILE_NONE;
  if (digest.count != 0)
    {
      print_functions (&digest);
      print_paths (profile, inlines);
      first = digest.leaders->function;
      *share = percent_of (digest.leaders->self, profile->metric->weight);
    }
  AUTO_FREE char *idle = paths_describe_idle (profile);
  if (idle != NULL)
    log_line (LOG_NORMAL, "%s %s", _ ("Not counted:"), idle);
  labels_clear (&digest.labels);
  return first;
}
