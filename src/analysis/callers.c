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
  /* In the tree: how far they have come, and the node whose SELF they are.  */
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

/* For a node of the tree, others of its function: the outermost that it lies below, and the outermost
   of the calls of itself that it ends.  Either may be the node itself.  */
struct kin
{
  uint32_t outermost;
  uint32_t first_of_run;
};

struct inverter
{
  struct outline *callers;
  struct outline_node *tree;
  struct kin *kin;
  const struct outline_source *source;
  VECTOR (struct party) parties;
};

static void
add_weights (uint64_t sums[2], const uint64_t weights[2])
{
  sums[BEFORE] += weights[BEFORE];
  sums[AFTER] += weights[AFTER];
}

static bool
is_wanted (const struct inverter *inverter, const struct outline_node *node)
{
  return (inverter->source->traits[node->label] & OUTLINE_WANTED) != 0;
}

/* Note the kin of the node at INDEX, given the NEAREST node of its function above it, or zero.  If functions
   are wanted, make SELF what lies below each of their calls and below no deeper one.  */
static void
meet (struct inverter *inverter, uint32_t index, uint32_t nearest)
{
  struct outline_node *node = &inverter->tree[index];
  struct kin *kin = inverter->kin;
  kin[index]
      = (struct kin){ nearest != 0 ? kin[nearest].outermost : index,
		      nearest == node->parent ? kin[nearest].first_of_run
					      : index };
  for (int side = BEFORE; inverter->source->has_wanted && side <= AFTER;
       side++)
    {
      node->self[side] = is_wanted (inverter, node) ? node->total[side] : 0;
      if (nearest != 0)
	inverter->tree[nearest].self[side] -= node->self[side];
    }
}

/* Meet each of the COUNT nodes, depth first.  */
static void
find_kin (struct inverter *inverter, uint32_t count, size_t function_count)
{
  struct outline_node *nodes = inverter->tree;
  for (uint32_t i = 1; i < count; i++)
    {
      nodes[i].next = nodes[nodes[i].parent].first_child;
      nodes[nodes[i].parent].first_child = i;
    }
  AUTO_FREE uint32_t *innermost = xcalloc (function_count, sizeof *innermost);
  AUTO_FREE uint32_t *nearest = xcalloc (count, sizeof *nearest);
  for (uint32_t at = 0; at != 0 || nodes->first_child != PROFILE_NONE;)
    {
      uint32_t child = nodes[at].first_child;
      if (child == PROFILE_NONE)
	{
	  if (!nodes[at].is_process)
	    innermost[nodes[at].label] = nearest[at];
	  at = nodes[at].parent;
	  continue;
	}
      nodes[at].first_child = nodes[child].next;
      at = child;
      if (nodes[at].is_process)
	continue;
      nearest[at] = innermost[nodes[at].label];
      innermost[nodes[at].label] = at;
      meet (inverter, at, nearest[at]);
    }
}

static bool
is_on_path (const struct outline *callers, uint32_t node, uint32_t function)
{
  while (node != 0 && callers->nodes.items[node].label != function)
    node = callers->nodes.items[node].parent;
  return node != 0;
}

/* Give the node of PARTY a child for each function that its climbers are at.  */
static void
divide (struct inverter *inverter, struct party party)
{
  struct outline *callers = inverter->callers;
  struct climber *climbers = party.climbers;
  sort_by_key (climbers, party.count, sizeof *climbers);
  for (size_t first = 0, end = 0; first < party.count; first = end)
    {
      uint32_t function = (uint32_t) climbers[first].key;
      bool is_repeat = is_on_path (callers, party.node, function);
      uint32_t index = outline_add (callers, party.node, function);
      struct outline_node *child = &callers->nodes.items[index];
      child->is_hidden
	  = (inverter->source->traits[function] & OUTLINE_UNWANTED) != 0;
      for (; end < party.count && climbers[end].key == function; end++)
	{
	  struct climber *climber = &climbers[end];
	  const struct kin *kin = &inverter->kin[climber->at];
	  add_weights (child->total, inverter->tree[climber->start].self);
	  if (is_repeat || kin->first_of_run != climber->at)
	    child->recurs_from = function;
	  climber->at = is_repeat ? kin->outermost : kin->first_of_run;
	}
      if (difference_size (child->total) >= inverter->source->least)
	VECTOR_ADD (&inverter->parties, index, &climbers[first], end - first);
    }
}

/* Move the climbers of PARTY to their callers, and drop those that have none.  */
static struct party
climb (const struct inverter *inverter, struct party party)
{
  size_t kept = 0;
  for (size_t i = 0; i < party.count; i++)
    {
      struct climber climber = party.climbers[i];
      climber.at = inverter->tree[climber.at].parent;
      climber.key = inverter->tree[climber.at].label;
      if (inverter->tree[climber.at].is_process)
	add_weights (inverter->callers->nodes.items[party.node].self,
		     inverter->tree[climber.start].self);
      else
	party.climbers[kept++] = climber;
    }
  party.count = kept;
  return party;
}

void
callers_begin (struct outline *callers, const struct outline_source *source,
	       size_t count)
{
  AUTO (outline_end) struct outline tree;
  outline_begin (&tree, source);
  struct outline_node *nodes = tree.nodes.items;
  AUTO_FREE struct kin *kin = xcalloc (tree.nodes.count, sizeof *kin);
  struct inverter inverter = { callers, nodes, kin, .source = source };
  find_kin (&inverter, (uint32_t) tree.nodes.count, count);

  *callers = (struct outline){ 0 };
  outline_add (callers, 0, PROFILE_NONE);
  AUTO_FREE VECTOR (struct climber) climbers = { 0 };
  for (uint32_t i = 1; i < tree.nodes.count; i++)
    if (!nodes[i].is_process && difference_size (nodes[i].self) != 0)
      {
	VECTOR_ADD (&climbers, nodes[i].label, i, i);
	add_weights (callers->nodes.items->total, nodes[i].self);
      }
  divide (&inverter, (struct party){ 0, climbers.items, climbers.count });
  while (inverter.parties.count != 0)
    divide (
	&inverter,
	climb (&inverter, inverter.parties.items[--inverter.parties.count]));
  free (inverter.parties.items);
  outline_order (callers, source->least);
}
