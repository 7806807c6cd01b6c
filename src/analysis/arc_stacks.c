/* Plausible stacks for a profile that has only arcs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* The paths through a call graph can be too many to list.  So the weight is cut
   into small pieces, and each climbs one path.  */

#include "analysis/arc_stacks.h"

#include "analysis/self.h"
#include "util/alloc.h"
#include "util/sort.h"

#define PIECES 50000
#define DEPTH_LIMIT 1024

/* Multiples of the golden ratio spread more evenly than random numbers.  */
#define GOLDEN_STEP 0x9e3779b97f4a7c15U

struct edge
{
  /* A key to sort by, and later the sum of the counts of the callee's earlier
     edges.  */
  uint64_t key;
  uint64_t count;
  uint32_t caller;
  uint32_t callee;
  /* The location of the call.  */
  uint32_t site;
};

enum visit
{
  NOT_SEEN,
  ON_PATH,
  DONE
};

struct vertex
{
  /* Its run of edges: first those to its callees, then those from its callers.  */
  size_t first;
  size_t end;
  bool is_called;
  enum visit visit;
  /* The sum of the counts from its callers, and the state of its choice.  */
  uint64_t total;
  uint64_t phase;
};

struct graph
{
  struct vertex *vertices;
  size_t vertex_count;
  VECTOR (struct edge) edges;
};

/* Sort the edges that have a count by caller or BY_CALLEE, and find the runs.  */
static void
group_edges (struct graph *graph, bool by_callee)
{
  struct edge *edges = graph->edges.items;
  size_t count = 0;
  for (size_t i = 0; i < graph->edges.count; i++)
    if (edges[i].count != 0)
      {
	edges[count] = edges[i];
	edges[count++].key = by_callee ? edges[i].callee : edges[i].caller;
      }
  graph->edges.count = count;
  sort_by_key (edges, count, sizeof *edges);
  for (size_t i = 0, at = 0; i < graph->vertex_count; i++)
    {
      graph->vertices[i].first = at;
      while (at < count && edges[at].key == i)
	at++;
      graph->vertices[i].end = at;
    }
}

/* Clear the count of every edge below ROOT that closes a cycle.  */
static void
break_cycles (struct graph *graph, uint32_t root)
{
  AUTO_FREE VECTOR (uint32_t) path = { 0 };
  VECTOR_PUSH (&path, root);
  while (path.count != 0)
    {
      struct vertex *vertex = &graph->vertices[path.items[path.count - 1]];
      vertex->visit = vertex->first < vertex->end ? ON_PATH : DONE;
      if (vertex->visit == DONE)
	{
	  path.count--;
	  continue;
	}
      struct edge *edge = &graph->edges.items[vertex->first++];
      if (graph->vertices[edge->callee].visit == ON_PATH)
	edge->count = 0;
      else if (graph->vertices[edge->callee].visit == NOT_SEEN)
	VECTOR_PUSH (&path, edge->callee);
    }
}

static void
make_graph (const struct profile *profile, struct graph *graph)
{
  graph->vertex_count = profile->functions.count;
  graph->vertices = xcalloc (graph->vertex_count, sizeof *graph->vertices);
  VECTOR_RESERVE (&graph->edges, profile->arcs.count);
  VECTOR_FOREACH (arc, &profile->arcs)
    {
      struct edge edge
	  = { .count = arc->count,
	      .caller = profile_real_function (profile, arc->from),
	      .callee = profile_real_function (profile, arc->to),
	      .site = arc->from };
      graph->vertices[edge.callee].is_called |= edge.caller != edge.callee;
      VECTOR_PUSH (&graph->edges, edge);
    }

  /* Starting from the true roots leaves each cycle its way in.  */
  group_edges (graph, false);
  for (int round = 0; round < 2; round++)
    for (uint32_t i = 0; i < graph->vertex_count; i++)
      if (graph->vertices[i].visit == NOT_SEEN
	  && (round == 1 || !graph->vertices[i].is_called))
	break_cycles (graph, i);

  group_edges (graph, true);
  VECTOR_FOREACH (edge, &graph->edges)
    {
      edge->key = graph->vertices[edge->callee].total;
      graph->vertices[edge->callee].total += edge->count;
    }
}

/* Put the callers of FUNCTION after STACK's first location, and return its size.  */
static size_t
climb (struct graph *graph, uint32_t function, uint32_t stack[DEPTH_LIMIT])
{
  size_t depth = 1;
  for (struct vertex *vertex = &graph->vertices[function];
       vertex->first < vertex->end && depth < DEPTH_LIMIT;)
    {
      const struct edge *edges = &graph->edges.items[vertex->first];
      vertex->phase += GOLDEN_STEP;
      uint64_t point = (uint64_t) ((double) (vertex->phase >> 12) * 0x1p-52
				   * (double) vertex->total);
      const struct edge *edge
	  = &edges[sort_rank (edges, vertex->end - vertex->first,
			      sizeof *edges, point)
		   - 1];
      stack[depth++] = edge->site;
      vertex = &graph->vertices[edge->caller];
    }
  return depth;
}

void
arc_stacks_make (const struct profile *profile, struct arc_stacks *result)
{
  struct graph graph = { 0 };
  make_graph (profile, &graph);
  uint64_t piece = profile->metric->weight / PIECES + 1;
  uint32_t stack[DEPTH_LIMIT];
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_LOCATION);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    for (uint64_t left = self[i].weight; left != 0;)
      {
	stack[0] = i;
	size_t depth
	    = climb (&graph, profile_real_function (profile, i), stack);
	uint32_t index
	    = intern_add (&result->stacks, stack, depth * sizeof *stack);
	if (index == result->weights.count)
	  VECTOR_PUSH (&result->weights, 0);
	uint64_t weight = MIN (left, piece);
	result->weights.items[index] += weight;
	left -= weight;
      }
  free (graph.vertices);
  free (graph.edges.items);
}

void
arc_stacks_clear (struct arc_stacks *result)
{
  intern_clear (&result->stacks);
  free (result->weights.items);
}
