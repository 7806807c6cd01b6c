/* The functions of a profile and the calls between them, with their times.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/graph.h"

#include "analysis/calltree.h"
#include "analysis/self.h"
#include "util/alloc.h"
#include "util/log.h"

static struct graph_edge *
edge_between (struct graph *graph, uint32_t caller, uint32_t callee)
{
  uint32_t index = map_intern (&graph->edges_by_ends,
			       map_pair (caller, callee), graph->edges.count);
  if (graph->edges.items == NULL || index == graph->edges.count)
    {
      struct graph_entry *entries = graph->entries.items;
      VECTOR_ADD (&graph->edges, .caller = caller, .callee = callee,
		  .next_of_caller = entries[caller].first_to_callee,
		  .next_of_callee = entries[callee].first_from_caller);
      entries[caller].first_to_callee = entries[callee].first_from_caller
	  = index;
    }
  return &graph->edges.items[index];
}

void
graph_add_static (struct graph *graph, uint32_t caller, uint32_t callee)
{
  size_t known = graph->edges.count;
  struct graph_edge *edge = edge_between (graph, caller, callee);
  edge->is_static |= graph->edges.count != known;
  log_trace (TRACE_STATIC_CALLS, "%s calls %s%s", graph_name (graph, caller),
	     graph_name (graph, callee),
	     edge->is_static ? ", in no sample" : "");
}

/* Return for each node of TREE the self weight of its function there and
   below.  */
static uint64_t *
own_weights (const struct calltree *tree)
{
  uint64_t *weights = xcalloc (tree->count, sizeof *weights);

  /* For each function, a list of the later nodes that no other of its nodes is
     above.  */
  AUTO_FREE uint32_t *firsts
      = xcalloc (tree->profile->functions.count, sizeof *firsts);
  AUTO_FREE uint32_t *nexts = xcalloc (tree->count, sizeof *nexts);
  for (uint32_t i = tree->count; --i > 0;)
    {
      const struct call_node *node = &tree->nodes[i];
      if (node->depth == CALLTREE_ROOT_DEPTH)
	continue;
      uint32_t later = firsts[node->label];
      weights[i] = node->self.weight;
      for (; later != 0 && later < node->end; later = nexts[later])
	weights[i] += weights[later];
      nexts[i] = later;
      firsts[node->label] = i;
    }
  return weights;
}

static void
tally_stacks (struct graph *graph, bool inlines)
{
  const struct profile *profile = graph->profile;
  struct graph_entry *entries = graph->entries.items;
  AUTO_FREE struct calltree tree = calltree_make (
      profile, (struct calltree_options){ .inlines = inlines });
  struct calltree_sum *sums = xcalloc (profile->functions.count, sizeof *sums);
  calltree_sum (&tree, 0, NULL, sums);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      entries[i].own = sums[i].self;
      entries[i].self = (double) sums[i].self;
      entries[i].children = (double) (sums[i].total - sums[i].self);
    }
  free (sums);

  AUTO_FREE uint64_t *own = own_weights (&tree);
  uint32_t cut_until = 0;
  for (uint32_t i = 1; i < tree.count; i++)
    {
      const struct call_node *node = &tree.nodes[i];
      if (node->depth == CALLTREE_ROOT_DEPTH || node->total.weight == 0)
	continue;
      struct graph_entry *entry = &entries[node->label];
      if (!entry->is_active || node->depth < entry->depth)
	entry->depth = node->depth;
      entry->is_active = true;
      if (profile_object_of (profile, node->label)->kind == OBJECT_MARKS
	  && calltree_counts (&cut_until, i, node->end))
	graph->cut_weight += node->total.weight;

      const struct call_node *caller = &tree.nodes[node->parent];
      if (caller->depth == CALLTREE_ROOT_DEPTH)
	continue;
      struct graph_edge *edge
	  = edge_between (graph, caller->label, node->label);
      if (calltree_counts (&edge->counted_until, i, node->end))
	{
	  edge->self += (double) own[i];
	  edge->children += (double) (node->total.weight - own[i]);
	}
    }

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
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_FUNCTION);
  AUTO_FREE struct figure *own
      = self_figures (profile, inlines ? SELF_BY_INLINED : SELF_BY_FUNCTION);
  for (size_t i = 0; i < profile->functions.count; i++)
    {
      entries[i].self = (double) self[i].weight;
      entries[i].is_active = self[i].weight != 0;
      entries[i].own = own[i].weight;
    }
  VECTOR_FOREACH (arc, &profile->arcs)
    {
      uint32_t caller = profile_real_function (profile, arc->from);
      uint32_t callee = profile_real_function (profile, arc->to);
      if (arc->count == 0)
	continue;
      struct graph_edge *edge = edge_between (graph, caller, callee);
      edge->count += arc->count;
      if (caller == callee)
	entries[callee].inner_count += arc->count;
      else
	entries[callee].count += arc->count;
      entries[caller].is_active = entries[callee].is_active = true;
      log_trace (TRACE_TALLY, "%s -> %s gains %" PRIu64 " and has %" PRIu64,
		 graph_name (graph, caller), graph_name (graph, callee),
		 arc->count, edge->count);
    }
}

void
graph_begin (struct graph *graph, const struct profile *profile, bool inlines)
{
  *graph = (struct graph){ .profile = profile,
			   .kind = profile->has_calls ? GRAPH_CALLS
				   : profile->is_flat ? GRAPH_ARCS
						      : GRAPH_STACKS };
  VECTOR_RESERVE (&graph->entries, profile->functions.count);
  while (graph->entries.count < profile->functions.count)
    VECTOR_PUSH (&graph->entries, GRAPH_ENTRY_EMPTY);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    graph->entries.items[profile_real_function (profile, i)].is_real = true;
  if (graph->kind == GRAPH_STACKS)
    tally_stacks (graph, inlines);
  else
    tally_arcs (graph, inlines);
}

void
graph_end (struct graph *graph)
{
  free (graph->entries.items);
  free (graph->edges.items);
  map_clear (&graph->edges_by_ends);
}
