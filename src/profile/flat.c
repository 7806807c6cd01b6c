/* A profile as gmon files see it: a histogram and arcs for each object.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/flat.h"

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
};

static void
count_edge (struct edges *edges, uint32_t from, uint32_t to, uint32_t node,
	    uint64_t weight)
{
  uint64_t *slot = map_at (&edges->by_ends, map_pair (from, to));
  if (*slot == 0)
    {
      struct edge edge = { .from = from, .to = to, .last_node = PROFILE_NONE };
      VECTOR_PUSH (&edges->all, edge);
      *slot = edges->all.count;
    }
  struct edge *edge = &edges->all.items[*slot - 1];
  if (edge->last_node != node)
    edge->weight += weight;
  edge->last_node = node;
}

/* Count the edges of the stack that ends at LEAF.  */
static void
count_stack (const struct profile *profile, uint32_t leaf, struct edges *edges,
	     struct flat_object *flat)
{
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
	  count_edge (edges, caller, callee, leaf, nodes[leaf].weight);
	  callee = caller;
	}
      else if (profile_mark_at (profile, caller) != MARK_NONE)
	break;
      else if (was_inside)
	flat[object].foreign_arcs += nodes[leaf].samples;
    }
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
  for (uint32_t node = 0; node < profile->nodes.count; node++)
    if (profile->nodes.items[node].weight != 0)
      count_stack (profile, node, &edges, flat);

  for (size_t i = 0; i < edges.all.count; i++)
    {
      const struct edge *edge = &edges.all.items[i];
      const struct location *from = &profile->locations.items[edge->from];
      struct flat_arc arc
	  = { from->vaddr, profile->locations.items[edge->to].vaddr,
	      edge->weight };
      VECTOR_PUSH (&flat[from->object].arcs, arc);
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

  for (size_t i = 0; i < profile->objects.count; i++)
    {
      sort_by_key (flat[i].bins.items, flat[i].bins.count,
		   sizeof (struct flat_bin));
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
    }
  free (flat);
}
