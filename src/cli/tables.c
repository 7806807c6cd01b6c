/* The tables that end a run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/tables.h"

#include "analysis/flat.h"
#include "format/gmon/coverage.h"
#include "profile/select.h"
#include "util/alloc.h"
#include "util/log.h"
#include "util/sort.h"

/* Without -v.  */
#define SUM_ROWS 8
#define BUILD_ID_ROWS 20

/* Scripts search for the lines of these tables, so they are not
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
  struct flat_object *flat = flat_begin_unsorted (profile);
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
