/* A profile as gmon files see it: a histogram and arcs for each object.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/flat.h"

#include "util/alloc.h"
#include "util/sort.h"

struct edge
{
  uint32_t from;
  uint32_t to;
  /* The last stack to count here, so that recursion counts once.  */
  uint32_t last_node;
  uint64_t weight;
};

struct edges
{
  VECTOR (struct edge) all;
  struct map by_ends;
  /* The stack that is being counted.  */
  uint32_t node;
  uint64_t weight;
};

static void
count_edge (void *context, uint32_t from, uint32_t to)
{
  struct edges *edges = context;
  uint64_t *slot = map_at (&edges->by_ends, map_pair (from, to));
  if (*slot == 0)
    {
      struct edge edge = { .from = from, .to = to, .last_node = PROFILE_NONE };
      VECTOR_PUSH (&edges->all, edge);
      *slot = edges->all.count;
    }
  struct edge *edge = &edges->all.items[*slot - 1];
  if (edge->last_node != edges->node)
    edge->weight += edges->weight;
  edge->last_node = edges->node;
}

uint64_t
flat_walk (const struct profile *profile, uint32_t leaf,
	   void (*visit) (void *context, uint32_t from, uint32_t to),
	   void *context)
{
  uint64_t entries = 0;
  const struct node *nodes = profile->nodes.items;
  uint32_t callee = nodes[leaf].location;
  uint32_t object = profile->locations.items[callee].object;
  bool inside = true;
  for (uint32_t node = nodes[leaf].parent; nodes[node].parent != PROFILE_NONE;
       node = nodes[node].parent)
    {
      uint32_t caller = nodes[node].location;
      bool was_inside = inside;
      inside = profile->locations.items[caller].object == object;
      if (inside)
	{
	  visit (context, caller, callee);
	  callee = caller;
	}
      else if (was_inside && profile_mark_at (profile, caller) == MARK_NONE)
	entries++;
    }
  return entries;
}

static int
compare_arcs (const void *first, const void *second)
{
  const struct flat_arc *a = first;
  const struct flat_arc *b = second;
  return a->from_vaddr != b->from_vaddr
	     ? COMPARE (a->from_vaddr, b->from_vaddr)
	     : COMPARE (a->to_vaddr, b->to_vaddr);
}

static void
add_arcs (const struct profile *profile, struct flat_object *flat)
{
  struct edges edges = { 0 };
  for (; edges.node < profile->nodes.count; edges.node++)
    {
      const struct node *node = &profile->nodes.items[edges.node];
      edges.weight = node->weight;
      if (node->weight != 0)
	flat[profile->locations.items[node->location].object].foreign_arcs
	    += node->samples
	       * flat_walk (profile, edges.node, count_edge, &edges);
    }

  /* Stored arcs count alike, each by itself, so that origins are summed.  */
  for (size_t i = 0; i < profile->arcs.count; i++, edges.node++)
    {
      edges.weight = profile->arcs.items[i].count;
      count_edge (&edges, profile->arcs.items[i].from,
		  profile->arcs.items[i].to);
    }

  for (size_t i = 0; i < edges.all.count; i++)
    {
      const struct edge *edge = &edges.all.items[i];
      const struct location *to = &profile->locations.items[edge->to];
      struct flat_arc arc = { profile->locations.items[edge->from].vaddr,
			      to->vaddr, edge->weight };
      VECTOR_PUSH (&flat[to->object].arcs, arc);
    }
  free (edges.all.items);
  map_clear (&edges.by_ends);
}

struct flat_object *
flat_begin (const struct profile *profile)
{
  struct flat_object *flat = xcalloc (profile->objects.count, sizeof *flat);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      struct flat_bin bin = { at->vaddr, at->samples, at->weight };
      if (at->samples == 0 && at->weight == 0)
	continue;
      VECTOR_PUSH (&flat[at->object].bins, bin);
      flat[at->object].samples += at->samples;
      flat[at->object].weight += at->weight;
    }
  add_arcs (profile, flat);
  for (size_t i = 0; i < profile->blocks.count; i++)
    {
      const struct block *block = &profile->blocks.items[i];
      const struct location *at = &profile->locations.items[block->location];
      struct flat_block copy = { at->vaddr, block->count };
      VECTOR_PUSH (&flat[at->object].blocks, copy);
    }

  for (size_t i = 0; i < profile->objects.count; i++)
    {
      sort_by_key (flat[i].bins.items, flat[i].bins.count,
		   sizeof (struct flat_bin));
      sort_by_key (flat[i].blocks.items, flat[i].blocks.count,
		   sizeof (struct flat_block));
      VECTOR_SORT (&flat[i].arcs, compare_arcs);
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
