/* The functions of a profile and the calls between them, with their times.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/graph.h"

#include <inttypes.h>

#include "analysis/calltree.h"
#include "analysis/propagate.h"
#include "util/alloc.h"
#include "util/log.h"

const char *
graph_name (const struct graph *graph, uint32_t entry)
{
  return graph_is_cycle (graph, entry)
	     ? "<cycle>"
	     : graph->profile->functions.items[entry].name;
}

static uint32_t
edge_between (struct graph *graph, uint32_t caller, uint32_t callee)
{
  uint64_t *slot = map_at (&graph->edges_by_ends, map_pair (caller, callee));
  if (*slot == 0)
    {
      struct graph_entry *entries = graph->entries.items;
      struct graph_edge edge
	  = { .caller = caller,
	      .callee = callee,
	      .next_of_caller = entries[caller].first_to_callee,
	      .next_of_callee = entries[callee].first_from_caller };
      VECTOR_PUSH (&graph->edges, edge);
      *slot = graph->edges.count;
      entries[caller].first_to_callee = (uint32_t) *slot;
      entries[callee].first_from_caller = (uint32_t) *slot;
    }
  return (uint32_t) (*slot - 1);
}

void
graph_add_static (struct graph *graph, uint32_t caller, uint32_t callee)
{
  size_t known = graph->edges.count;
  uint32_t edge = edge_between (graph, caller, callee);
  graph->edges.items[edge].is_static |= edge == known;
  log_trace (TRACE_STATIC_CALLS, "%s calls %s%s", graph_name (graph, caller),
	     graph_name (graph, callee),
	     graph->edges.items[edge].is_static ? ", in no sample" : "");
}

/* A walk over the stacks adds up their weights.  A function or an edge is
   charged what was added while it was on the path, so recursion counts once.  */

struct frame
{
  uint32_t function;
  /* PROFILE_NONE for the outermost frame.  */
  uint32_t edge;
  /* The sums when it was entered: of everything, and of its function's own.  */
  uint64_t seen;
  uint64_t own;
};

struct walk
{
  struct graph *graph;
  VECTOR (struct frame) path;
  uint64_t seen;
  /* How often each function and each edge, and any mark, is on the path.  */
  uint32_t *function_depths;
  VECTOR (uint32_t) edge_depths;
  uint32_t marks;
};

static bool
is_mark (const struct profile *profile, uint32_t function)
{
  return profile->objects.items[profile->functions.items[function].object].kind
	 == OBJECT_MARKS;
}

static void
enter (struct walk *walk, const struct call_node *node)
{
  struct graph *graph = walk->graph;
  struct graph_entry *entry = &graph->entries.items[node->function];
  struct frame frame
      = { node->function, PROFILE_NONE, walk->seen, entry->own };
  if (walk->path.count != 0)
    {
      frame.edge = edge_between (
	  graph, walk->path.items[walk->path.count - 1].function,
	  node->function);
      if (walk->edge_depths.items == NULL
	  || frame.edge == walk->edge_depths.count)
	VECTOR_PUSH (&walk->edge_depths, 0);
      walk->edge_depths.items[frame.edge]++;
    }
  if (!entry->is_active || walk->path.count < entry->depth)
    entry->depth = (uint32_t) walk->path.count;
  VECTOR_PUSH (&walk->path, frame);
  walk->function_depths[node->function]++;
  if (is_mark (graph->profile, node->function) && walk->marks++ == 0)
    graph->cut_weight += node->total_weight;
  entry->is_active = true;
  entry->own += node->self_weight;
  walk->seen += node->self_weight;
}

static void
leave (struct walk *walk)
{
  const struct frame *frame = &walk->path.items[--walk->path.count];
  struct graph_entry *entry = &walk->graph->entries.items[frame->function];
  uint64_t self = entry->own - frame->own;
  uint64_t children = walk->seen - frame->seen - self;
  walk->marks -= is_mark (walk->graph->profile, frame->function);
  if (--walk->function_depths[frame->function] == 0)
    {
      entry->self += (double) self;
      entry->children += (double) children;
    }
  if (frame->edge != PROFILE_NONE
      && --walk->edge_depths.items[frame->edge] == 0)
    {
      walk->graph->edges.items[frame->edge].self += (double) self;
      walk->graph->edges.items[frame->edge].children += (double) children;
    }
}

static void
tally_stacks (struct graph *graph, bool inlines)
{
  struct calltree tree;
  calltree_make (graph->profile,
		 (struct calltree_options){ .inlines = inlines }, &tree);
  struct walk walk = { .graph = graph,
		       .function_depths
		       = xcalloc (graph->entries.count, sizeof (uint32_t)) };
  size_t depth = 0;
  for (uint32_t i = 0; (i = calltree_next (&tree, i, &depth)) != 0;)
    {
      /* The tasks, at depth one, are not on the path.  */
      const struct call_node *node = &tree.nodes.items[i];
      while (walk.path.count != 0 && walk.path.count + 2 > depth)
	leave (&walk);
      if (node->function != PROFILE_NONE && node->total_weight != 0)
	enter (&walk, node);
    }
  while (walk.path.count != 0)
    leave (&walk);
  free (walk.path.items);
  free (walk.function_depths);
  free (walk.edge_depths.items);
  free (tree.nodes.items);

  for (size_t i = 0; log_traces (TRACE_TALLY) && i < graph->edges.count; i++)
    {
      const struct graph_edge *edge = &graph->edges.items[i];
      log_trace (TRACE_TALLY, "%s -> %s is in stacks of weight %.0f",
		 graph_name (graph, edge->caller),
		 graph_name (graph, edge->callee),
		 edge->self + edge->children);
    }
  log_trace (TRACE_TOPOLOGY, "stacks need no topological sort");
  log_trace (TRACE_CYCLES, "stacks need no cycles: recursion counts once");
  log_trace (TRACE_PROPAGATION, "nothing to propagate: totals are measured");
}

static void
tally_arcs (struct graph *graph, bool inlines)
{
  const struct profile *profile = graph->profile;
  struct graph_entry *entries = graph->entries.items;
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      uint32_t real = profile_real_function (profile, i);
      entries[real].self += (double) at->weight;
      entries[real].is_active |= at->weight != 0;
      entries[inlines ? profile->places.items[at->first_place].function : real]
	  .own
	  += at->weight;
    }
  for (size_t i = 0; i < profile->arcs.count; i++)
    {
      const struct arc *arc = &profile->arcs.items[i];
      uint32_t caller = profile_real_function (profile, arc->from);
      uint32_t callee = profile_real_function (profile, arc->to);
      if (arc->count == 0)
	continue;
      uint32_t edge = edge_between (graph, caller, callee);
      graph->edges.items[edge].count += arc->count;
      if (caller == callee)
	entries[callee].inner_count += arc->count;
      else
	entries[callee].count += arc->count;
      entries[caller].is_active = entries[callee].is_active = true;
      log_trace (TRACE_TALLY, "%s -> %s gains %" PRIu64 " and has %" PRIu64,
		 graph_name (graph, caller), graph_name (graph, callee),
		 arc->count, graph->edges.items[edge].count);
    }
}

void
graph_begin (struct graph *graph, const struct profile *profile, bool inlines)
{
  *graph
      = (struct graph){ .profile = profile,
			.kind = profile->has_calls	       ? GRAPH_CALLS
				: profile_has_stacks (profile) ? GRAPH_STACKS
							       : GRAPH_ARCS };
  graph->entries.count = graph->entries.capacity = profile->functions.count;
  graph->entries.items
      = xcalloc (profile->functions.count, sizeof *graph->entries.items);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    graph->entries.items[profile_real_function (profile, i)].is_real = true;
  if (graph->kind == GRAPH_STACKS)
    tally_stacks (graph, inlines);
  else
    {
      tally_arcs (graph, inlines);
      propagate (graph);
    }
}

void
graph_end (struct graph *graph)
{
  free (graph->entries.items);
  free (graph->edges.items);
  map_clear (&graph->edges_by_ends);
}
