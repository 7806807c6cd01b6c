/* The tables that end a run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/tables.h"

#include "analysis/calltree.h"
#include "analysis/flat.h"
#include "analysis/paths.h"
#include "format/gmon/coverage.h"
#include "profile/select.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/log.h"
#include "util/sort.h"

/* Without -v.  */
#define SUM_ROWS 8
#define BUILD_ID_ROWS 20

#define HOTTEST_ROWS 10
#define PATH_ROWS 6

/* Scripts search for the lines of the first two tables, so those are not
   translated, and their numbers do not follow the locale.  */

static void
print_row (const char *who, const struct account_row *row)
{
  unsigned tenths
      = (unsigned) (10 * percent_of (row->unplaced_samples, row->samples)
		    + 0.5);
  log_line (LOG_NORMAL,
	    "%s %s -- max %" PRIu32 " frames, received %" PRIu64
	    " samples, lost %" PRIu64 " samples (%u.%u%%)",
	    who, row->name[0] != '\0' ? row->name : "?", row->max_frames,
	    row->samples, row->unplaced_samples, tenths / 10, tenths % 10);
}

void
tables_processes (const struct account *account)
{
  char who[32];
  log_line (LOG_NORMAL, "=== pid / sample counts ===");
  VECTOR_FOREACH (single, &account->rows)
    {
      snprintf (who, sizeof who, "%" PRIu32, single->pid);
      print_row (who, single);
    }

  struct account_row rest = { .name = "others" };
  for (size_t i = 0; i <= account->sums.count; i++)
    {
      const struct account_row *row
	  = i < account->sums.count ? &account->sums.items[i] : &rest;
      snprintf (who, sizeof who, "(%" PRIu64 " more)", row->processes);
      if (row != &rest && i >= SUM_ROWS && !log_wants (LOG_BINARIES))
	account_add_to (&rest, row);
      else if (row->processes != 0)
	print_row (who, row);
    }
}

void
tables_total (const struct profile *profile, const struct account *account)
{
  log_line (LOG_NORMAL,
	    "TOTAL -- received %" PRIu64 " samples, lost %" PRIu64
	    " samples, loaded %" PRIu64 " processes",
	    profile->run.received, profile->run.lost, account->processes);
}

void
tables_build_ids (const struct results *results)
{
  const struct profile *profile
      = results_select (results, NEED_ADDRESSES | NEED_NATIVE);
  struct flat_object *flat = flat_begin (profile);
  AUTO_FREE struct sort_pair *order
      = xcalloc (profile->objects.count, sizeof *order);
  size_t count = 0;
  for (size_t i = 0; i < profile->objects.count; i++)
    if (gmon_is_possible (&profile->objects.items[i])
	&& flat[i].bins.count != 0)
      order[count++] = (struct sort_pair){ ~flat[i].sum.weight, i };
  sort_by_key (order, count, sizeof *order);

  size_t shown = count > BUILD_ID_ROWS && !log_wants (LOG_BINARIES)
		     ? BUILD_ID_ROWS
		     : count;
  size_t other_pcs = 0;
  size_t other_arcs = 0;
  log_line (LOG_NORMAL, "=== buildid / sample counts ===");
  for (size_t i = 0; i < count; i++)
    {
      const struct object *object = &profile->objects.items[order[i].index];
      const struct flat_object *part = &flat[order[i].index];
      if (i < shown)
	log_line (
	    LOG_NORMAL,
	    "buildid %s (%s) -- received %zu distinct pcs, %zu callgraph arcs",
	    object->build_id, object->path, part->bins.count,
	    part->arcs.count);
      other_pcs += i < shown ? 0 : part->bins.count;
      other_arcs += i < shown ? 0 : part->arcs.count;
    }
  if (shown < count)
    log_line (LOG_NORMAL,
	      "(%zu more) -- received %zu distinct pcs, %zu callgraph arcs",
	      count - shown, other_pcs, other_arcs);
  log_line (LOG_NORMAL, "TOTAL -- received %zu buildids", count);
  flat_end (flat, profile);
  select_end (profile);
}

struct amount
{
  char text[32];
};

static struct amount
amount_of (const struct metric *metric, uint64_t weight)
{
  struct amount amount;
  if (metric_is_time (metric))
    snprintf (amount.text, sizeof amount.text, "%.3f", clock_seconds (weight));
  else
    snprintf (amount.text, sizeof amount.text, "%" PRIu64, weight);
  return amount;
}

static void
print_functions (const struct profile *profile, bool inlines)
{
  const struct metric *metric = profile->metric;
  AUTO_FREE struct calltree tree = calltree_make (
      profile, (struct calltree_options){ .inlines = inlines });
  AUTO_FREE struct calltree_sum *sums
      = xcalloc (profile->functions.count, sizeof *sums);
  calltree_sum (&tree, 0, NULL, sums);
  AUTO_FREE struct sort_pair *order
      = xcalloc (profile->functions.count, sizeof *order);
  for (size_t i = 0; i < profile->functions.count; i++)
    order[i] = (struct sort_pair){ ~sums[i].self, i };
  sort_by_key (order, profile->functions.count, sizeof *order);

  const char *unit
      = metric_is_time (metric) ? _ ("seconds") : metric->unit_name;
  if (metric_is_tracepoint (metric))
    unit = _ ("events");
  if (!metric_is_native (metric) || metric_is_tracepoint (metric)
      || profile->metrics.count > 1)
    log_line (LOG_NORMAL, "=== %s: %s ===", _ ("hottest functions"),
	      metric->name);
  else
    log_line (LOG_NORMAL, "=== %s ===", _ ("hottest functions"));
  log_line (LOG_NORMAL, "%7s %12s %7s  %s", _ ("self"), unit ?: metric->name,
	    _ ("total"), _ ("function (object)"));
  for (size_t i = 0;
       i < HOTTEST_ROWS && i < profile->functions.count && ~order[i].key != 0;
       i++)
    {
      const struct function *function
	  = &profile->functions.items[order[i].index];
      uint64_t weight = ~order[i].key;
      char total[16] = "-";
      if (!profile->is_flat)
	snprintf (total, sizeof total, "%.1f%%",
		  percent_of (sums[order[i].index].total, metric->weight));
      const struct object *object = &profile->objects.items[function->object];
      log_line (LOG_NORMAL,
		object->kind == OBJECT_STATES || object->kind == OBJECT_PYTHON
		    ? "%6.1f%% %12s %7s  %s"
		    : "%6.1f%% %12s %7s  %s (%s)",
		percent_of (weight, metric->weight),
		amount_of (metric, weight).text, total, function->name,
		basename (object->path));
    }
}

static void
print_paths (const struct profile *profile, bool inlines)
{
  const struct metric *metric = profile->metric;
  AUTO (paths_end) struct paths paths;
  paths_begin (&paths, profile, inlines);
  if (paths.count != 0)
    log_line (LOG_NORMAL, "=== %s ===",
	      metric_is_time (metric) ? _ ("longest waits")
				      : _ ("most frequent stacks"));
  for (size_t i = 0; i < paths.count && i < PATH_ROWS; i++)
    log_line (LOG_NORMAL, "%6.1f%% %12s  %s",
	      percent_of (paths.items[i].weight, metric->weight),
	      amount_of (metric, paths.items[i].weight).text,
	      paths.items[i].text);
}

void
tables_hottest (const struct results *results)
{
  const struct plan *plan = &results->options->plan;
  if (plan->destinations.count != 0 || !log_wants (LOG_NORMAL))
    return;
  const struct profile *profile
      = results_select (results, NEED_ACTIVE_THREADS | NEED_PYTHON_ALONE);
  if (profile->metric->weight != 0)
    {
      print_functions (profile, plan->options.inlines);
      print_paths (profile, plan->options.inlines);
    }
  AUTO_FREE char *idle = paths_describe_idle (profile);
  if (idle != NULL)
    log_line (LOG_NORMAL, "%s %s", _ ("Not counted:"), idle);
  select_end (profile);
}
