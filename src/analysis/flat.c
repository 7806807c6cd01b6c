/* A profile as gmon files see it: a histogram and arcs for each object.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/flat.h"

#include "analysis/calltree.h"
#include "analysis/self.h"
#include "profile/python.h"
#include "profile/select.h"
#include "util/alloc.h"
#include "util/sort.h"

struct edge
{
  uint32_t from;
  uint32_t to;
  uint32_t counted_until;
  uint64_t weight;
};

struct edges
{
  VECTOR (struct edge) all;
  struct map by_ends;
  /* How many stacks have been walked, and the indices of the last one's
     edges.  */
  uint32_t walks;
  VECTOR (uint32_t) met;
};

static uint32_t
edge_between (struct edges *edges, uint32_t from, uint32_t to)
{
  uint32_t index
      = map_intern (&edges->by_ends, map_pair (from, to), edges->all.count);
  if (edges->all.items == NULL || index == edges->all.count)
    VECTOR_ADD (&edges->all, .from = from, .to = to);
  return index;
}

static void
edges_clear (struct edges *edges)
{
  free (edges->all.items);
  free (edges->met.items);
  map_clear (&edges->by_ends);
}

/* Find the edges of STACK, each once.  Return how often it enters the object of
   its innermost frame from elsewhere.  */
static uint64_t
walk (const struct profile *profile, uint32_t stack, struct edges *edges)
{
  uint64_t entries = 0;
  const struct stack_node *nodes = profile->stacks.items;
  uint32_t callee = nodes[stack].location;
  uint32_t object = profile->locations.items[callee].object;
  bool inside = true;
  edges->met.count = 0;
  for (uint32_t node = nodes[stack].parent; nodes[node].parent != PROFILE_NONE;
       node = nodes[node].parent)
    {
      uint32_t caller = nodes[node].location;
      bool was_inside = inside;
      inside = profile->locations.items[caller].object == object;
      if (inside)
	{
	  uint32_t edge = edge_between (edges, caller, callee);
	  if (calltree_counts (&edges->all.items[edge].counted_until,
			       edges->walks, edges->walks + 1))
	    VECTOR_PUSH (&edges->met, edge);
	  callee = caller;
	}
      else if (was_inside && profile_mark_at (profile, caller) == MARK_NONE)
	entries++;
    }
  edges->walks++;
  return entries;
}

static void
add_arcs (const struct profile *profile, struct flat_object *flat)
{
  AUTO (edges_clear) struct edges edges = { 0 };
  map_reserve (&edges.by_ends,
	       MIN (profile->totals.count, profile->locations.count));
  VECTOR_FOREACH (total, &profile->totals)
    {
      if (total->figure.weight == 0)
	continue;
      flat[profile->locations.items[profile_leaf (profile, total)].object]
	  .foreign_arcs
	  += total->figure.samples * walk (profile, total->stack, &edges);
      VECTOR_FOREACH (met, &edges.met)
	edges.all.items[*met].weight += total->figure.weight;
    }

  /* Those of all tasks are summed.  */
  VECTOR_FOREACH (arc, &profile->arcs)
    {
      uint32_t edge = edge_between (&edges, arc->from, arc->to);
      edges.all.items[edge].weight += arc->count;
    }

  VECTOR_FOREACH (edge, &edges.all)
    {
      const struct location *to = &profile->locations.items[edge->to];
      VECTOR_ADD (&flat[to->object].arcs,
		  profile->locations.items[edge->from].vaddr, to->vaddr,
		  edge->weight);
    }
}

struct flat_object *
flat_begin_unsorted (const struct profile *profile)
{
  struct flat_object *flat = xcalloc (profile->objects.count, sizeof *flat);
  struct figure *self = self_figures (profile, SELF_BY_LOCATION);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      if (self[i].samples == 0 && self[i].weight == 0)
	continue;
      VECTOR_ADD (&flat[at->object].bins, at->vaddr, self[i].weight);
      figure_add (&flat[at->object].sum, self[i]);
    }
  free (self);
  add_arcs (profile, flat);
  VECTOR_FOREACH (block, &profile->blocks)
    {
      const struct location *at = &profile->locations.items[block->location];
      VECTOR_ADD (&flat[at->object].blocks, at->vaddr, block->count);
    }
  return flat;
}

struct flat_object *
flat_begin (const struct profile *profile)
{
  struct flat_object *flat = flat_begin_unsorted (profile);
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      SORT_VECTOR (&flat[i].bins);
      SORT_VECTOR (&flat[i].blocks);

      /* By callees, and then by callers, which keeps that order among equals.  */
      for (int pass = 0; pass < 2; pass++)
	{
	  VECTOR_FOREACH (arc, &flat[i].arcs)
	    SWAP (arc->from_vaddr, arc->to_vaddr);
	  SORT_VECTOR (&flat[i].arcs);
	}
    }
  return flat;
}

void
flat_end (struct flat_object *flat, const struct profile *profile)
{
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      free (flat[i].bins.items);
      free (flat[i].arcs.items);
      free (flat[i].blocks.items);
    }
  free (flat);
}

void
flat_drop_stacks (struct profile *profile, bool keep_pids)
{
  /* The bins wait here, each with its location in place of a stack.  */
  AUTO_FREE VECTOR (struct total) bins = { 0 };
  AUTO (edges_clear) struct edges edges = { 0 };
  for (uint32_t stack = 0; stack < profile->stacks.count; stack++)
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
      {
	const struct total *total
	    = profile_find_total (profile, stack, metric);
	if (total == NULL)
	  continue;
	const struct task *task = &profile->tasks.items[total->task];
	struct total bin = *total;
	bin.task = profile_task (
	    profile, &(struct task){ .pid = keep_pids ? task->pid : 0,
				     .rank = task->rank });
	uint32_t code = select_caller (profile, stack);
	while (
	    python_is_at (profile, profile->stacks.items[code].location)
	    && profile->stacks.items[profile->stacks.items[code].parent].parent
		   != PROFILE_NONE)
	  code = profile->stacks.items[code].parent;
	bin.stack = profile->stacks.items[code].location;
	VECTOR_PUSH (&bins, bin);
	walk (profile, code, &edges);
	VECTOR_FOREACH (met, &edges.met)
	  {
	    const struct edge *edge = &edges.all.items[*met];
	    profile_add_arc (profile,
			     (struct arc){ bin.task, metric, edge->from,
					   edge->to, bin.figure.weight });
	  }
      }

  profile_clear_stacks (profile);
  for (const struct total *bin = bins.items; bins.count-- > 0; bin++)
    profile_add_bin (profile, bin->task, bin->metric, bin->stack, bin->figure);
}
