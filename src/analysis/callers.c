/* An outline turned over: from where the samples fell, up to their callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/callers.h"

#include "util/sort.h"

/* Some stacks on their way up.  */
struct climber
{
  /* The function of the node AT, to sort by.  */
  uint64_t key;
  /* In the tree: how far they have come, and where their weight is.  */
  uint32_t at;
  uint32_t start;
};

/* A node of the result that is yet to get its children, and its climbers.  */
struct party
{
  uint32_t node;
  struct climber *climbers;
  size_t count;
};

struct inverter
{
  struct outline *callers;
  const struct outline_node *tree;
  const struct outline_source *source;
  uint64_t least;
  VECTOR (struct party) groups;
};

static void
add_weights (const struct inverter *inverter, const struct climber *climber,
	     uint64_t sums[2])
{
  const struct outline_node *start = &inverter->tree[climber->start];
  for (int side = BEFORE; side <= AFTER; side++)
    sums[side] += inverter->source->has_wanted ? start->total[side]
					       : start->self[side];
}

/* Give the node of GROUP a child for each function that its climbers are at.  */
static void
divide (struct inverter *inverter, struct party group)
{
  struct outline *callers = inverter->callers;
  struct climber *climbers = group.climbers;
  sort_by_key (climbers, group.count, sizeof *climbers);
  for (size_t first = 0, end = 0; first < group.count; first = end)
    {
      uint32_t function = (uint32_t) climbers[first].key;
      uint32_t index = outline_add (callers, group.node, function);
      struct outline_node *child = &callers->nodes.items[index];
      child->is_hidden
	  = (inverter->source->traits[function] & OUTLINE_UNWANTED) != 0;
      for (; end < group.count && climbers[end].key == function; end++)
	{
	  add_weights (inverter, &climbers[end], child->total);
	  if (child->recurs_from == PROFILE_NONE)
	    child->recurs_from = inverter->tree[climbers[end].at].recurs_from;
	}
      if (difference_size (child->total) >= inverter->least)
	VECTOR_ADD (&inverter->groups, index, &climbers[first], end - first);
    }
}

/* Move the climbers of GROUP to their callers, and drop those that have none.  */
static struct party
climb (const struct inverter *inverter, struct party group)
{
  size_t kept = 0;
  for (size_t i = 0; i < group.count; i++)
    {
      struct climber climber = group.climbers[i];
      climber.at = inverter->tree[climber.at].parent;
      climber.key = inverter->tree[climber.at].label;
      if (inverter->tree[climber.at].is_process)
	add_weights (inverter, &climber,
		     inverter->callers->nodes.items[group.node].self);
      else
	group.climbers[kept++] = climber;
    }
  group.count = kept;
  return group;
}

/* Return whether the node at INDEX of TREE is below none of the same function.  */
static bool
is_outermost (const struct outline_node *tree, uint32_t index)
{
  uint32_t at = tree[index].parent;
  while (!tree[at].is_process && tree[at].label != tree[index].label)
    at = tree[at].parent;
  return tree[at].is_process;
}

void
callers_begin (struct outline *callers, const struct outline *tree,
	       const struct outline_source *source, uint64_t least)
{
  const struct outline_node *nodes = tree->nodes.items;
  struct inverter inverter = { callers, nodes, source, .least = least };
  *callers = (struct outline){ 0 };
  outline_add (callers, 0, PROFILE_NONE);

  AUTO_FREE VECTOR (struct climber) climbers = { 0 };
  for (uint32_t i = 1; i < tree->nodes.count; i++)
    if (!nodes[i].is_process
	&& (source->has_wanted
		? (source->traits[nodes[i].label] & OUTLINE_WANTED) != 0
		      && is_outermost (nodes, i)
		: difference_size (nodes[i].self) != 0))
      VECTOR_ADD (&climbers, nodes[i].label, i, i);
  VECTOR_FOREACH (climber, &climbers)
    add_weights (&inverter, climber, callers->nodes.items->total);

  divide (&inverter, (struct party){ 0, climbers.items, climbers.count });
  while (inverter.groups.count != 0)
    divide (&inverter,
	    climb (&inverter, inverter.groups.items[--inverter.groups.count]));
  free (inverter.groups.items);
  outline_order (callers);
}
