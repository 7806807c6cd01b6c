/* Selecting from a profile what the outputs are to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/select.h"

#include "util/alloc.h"

static int
compare_bins (const void *first, const void *second, void *context)
{
  const struct total *totals[] = { first, second };
  uint64_t keys[2];
  for (size_t i = 0; i < 2; i++)
    keys[i] = profile_is_anyone (context, totals[i]->task)
		  ? map_pair (1, profile_leaf (context, totals[i]))
		  : totals[i]->stack;
  return COMPARE (keys[0], keys[1]);
}

/* The bins of a single run are in order already.  */
static bool
is_in_order (struct profile *flat)
{
  const struct total *bins = flat->totals.items;
  for (size_t i = 1; i < flat->totals.count; i++)
    if (compare_bins (&bins[i - 1], &bins[i], flat) > 0)
      return false;
  return true;
}

const struct profile *
select_begin (const struct profile *whole, const struct selection *selection)
{
  struct profile *part = xmalloc (sizeof *part);
  *part = *whole;
  part->metric = part->metrics.items
      = &whole->metrics.items[selection->metric];
  part->metrics.count = 1;
  memset (&part->totals, 0, sizeof part->totals);
  memset (&part->arcs, 0, sizeof part->arcs);

  VECTOR_RESERVE (&part->totals, whole->totals.count);
  VECTOR_RESERVE (&part->arcs, whole->arcs.count);
  for (uint32_t stack = 0; stack < whole->stacks.count; stack++)
    {
      const struct total *total
	  = profile_find_total (whole, stack, selection->metric);
      if (total != NULL)
	VECTOR_ADD (&part->totals, total->task, stack,
		    .figure = total->figure);
    }
  if (part->is_flat && !is_in_order (part))
    qsort_r (part->totals.items, part->totals.count, sizeof (struct total),
	     compare_bins, part);
  VECTOR_FOREACH (arc, &whole->arcs)
    if (arc->metric == selection->metric)
      VECTOR_ADD (&part->arcs, arc->task, 0, arc->from, arc->to, arc->count);
  return part;
}

void
select_end (const struct profile *selected)
{
  if (selected == NULL)
    return;
  free (selected->totals.items);
  free (selected->arcs.items);
  free ((void *) selected);
}
