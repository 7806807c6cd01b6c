/* Selecting from a profile what the outputs are to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/select.h"

#include "profile/state.h"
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

/* Return whether OBJECT only waits on behalf of its callers.  */
static bool
is_runtime (const struct object *object)
{
  static const char *const prefixes[]
      = { "libc.so",   "libc-2.", "libc.musl", "libpthread", "ld-",
	  "libstdc++", "libc++",  "libgomp",   "libomp",     "[vdso]" };
  bool is_found = object_is_kernel (object) || !object_is_code (object);
  for (size_t i = 0; !is_found && i < COUNT_OF (prefixes); i++)
    is_found = startswith (object_name (object), prefixes[i]);
  return is_found;
}

uint32_t
select_caller (const struct profile *profile, uint32_t stack)
{
  const struct stack_node *nodes = profile->stacks.items;
  if (!state_is_at (profile, nodes[stack].location))
    return stack;
  uint32_t innermost = stack;
  for (uint32_t at = nodes[stack].parent; nodes[at].parent != PROFILE_NONE;
       at = nodes[at].parent)
    {
      const struct object *object
	  = profile_object_at (profile, nodes[at].location);
      if (!is_runtime (object))
	return at;
      if (innermost == stack && object_is_code (object))
	innermost = at;
    }
  return innermost;
}

/* Return PROFILE with METRIC, and without totals or arcs.  */
static struct profile *
make_empty (const struct profile *profile, uint32_t metric)
{
  struct profile *part = xmalloc (sizeof *part);
  *part = *profile;
  part->owns_stacks = false;
  memset (&part->metrics, 0, sizeof part->metrics);
  memset (&part->totals, 0, sizeof part->totals);
  memset (&part->others, 0, sizeof part->others);
  memset (&part->arcs, 0, sizeof part->arcs);
  VECTOR_FOREACH (original, &profile->metrics)
    VECTOR_PUSH (&part->metrics, *original);
  part->metric = &part->metrics.items[metric];
  return part;
}

static bool
has_active_thread (const struct profile *profile)
{
  VECTOR_FOREACH (total, &profile->totals)
    if (!profile->tasks.items[total->task].is_idle)
      return true;
  return false;
}

/* Leave TOTAL, of an idle thread, out of PART.  IS_COUNTED is for each task.  */
static void
leave_out (struct profile *part, const struct total *total, bool *is_counted)
{
  struct metric *metric = &part->metrics.items[total->metric];
  metric->samples -= total->figure.samples;
  metric->weight -= total->figure.weight;
  if (metric != part->metric)
    return;
  part->idle_weight += total->figure.weight;
  part->idle_threads += !is_counted[total->task];
  is_counted[total->task] = true;
}

const struct profile *
select_begin (const struct profile *whole, const struct selection *selection)
{
  struct profile *part = make_empty (whole, selection->metric);
  AUTO_FREE bool *is_counted
      = selection->without_idle && has_active_thread (whole)
	    ? xcalloc (whole->tasks.count, sizeof *is_counted)
	    : NULL;
  AUTO_FREE uint32_t *elided = elide_stacks (part, selection->elision);
  part->owns_stacks = elided != NULL;
  VECTOR_RESERVE (&part->totals, whole->totals.count);
  VECTOR_RESERVE (&part->arcs, whole->arcs.count);
  for (uint32_t stack = 0; stack < whole->stacks.count; stack++)
    for (uint32_t index = whole->stacks.items[stack].first_total;
	 index != PROFILE_NONE; index = whole->totals.items[index].next)
      {
	struct total total = whole->totals.items[index];
	/* All of it may have been moved.  */
	if (total.figure.samples == 0 && total.figure.weight == 0
	    && !whole->is_flat)
	  continue;
	if (elided != NULL)
	  total.stack = elided[stack];
	if (selection->by_address)
	  total.stack = select_caller (part, total.stack);
	if (is_counted != NULL && whole->tasks.items[total.task].is_idle)
	  leave_out (part, &total, is_counted);
	else if (total.metric == selection->metric)
	  VECTOR_PUSH (&part->totals, total);
	else
	  VECTOR_PUSH (&part->others, total);
      }
  if (part->is_flat && !is_in_order (part))
    qsort_r (part->totals.items, part->totals.count, sizeof (struct total),
	     compare_bins, part);
  VECTOR_FOREACH (arc, &whole->arcs)
    if (arc->metric == selection->metric)
      VECTOR_PUSH (&part->arcs, *arc);
  return part;
}

const struct profile *
select_other (const struct profile *selected, uint32_t metric)
{
  struct profile *part = make_empty (selected, metric);
  VECTOR_FOREACH (total, &selected->others)
    if (total->metric == metric)
      VECTOR_PUSH (&part->totals, *total);
  return part;
}

void
select_end (const struct profile *selected)
{
  if (selected == NULL)
    return;
  if (selected->owns_stacks)
    free (selected->stacks.items);
  free (selected->metrics.items);
  free (selected->totals.items);
  free (selected->others.items);
  free (selected->arcs.items);
  free ((void *) selected);
}
