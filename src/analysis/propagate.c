/* Passing time up a call graph that has arcs but no stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/propagate.h"

#include "util/alloc.h"
#include "util/log.h"

/* Tarjan's search for strongly connected components, with a stack of its own,
   since a chain of calls can be of any length.  */

struct vertex
{
  /* When it was found, from one, and the earliest that it leads back to.  */
  uint32_t found;
  uint32_t earliest;
  uint32_t next_edge;
  /* From one, callees first; zero while it is open.  */
  uint32_t component;
};

struct search
{
  struct graph *graph;
  struct vertex *vertices;
  uint32_t found;
  uint32_t components;
  VECTOR (uint32_t) path;
  VECTOR (uint32_t) open;
  /* The functions by component.  */
  VECTOR (uint32_t) order;
};

static void
discover (struct search *search, uint32_t function)
{
  search->found++;
  search->vertices[function] = (struct vertex){
    .found = search->found,
    .earliest = search->found,
    .next_edge = search->graph->entries.items[function].first_to_callee
  };
  VECTOR_PUSH (&search->path, function);
  VECTOR_PUSH (&search->open, function);
}

static void
close_component (struct search *search, uint32_t head)
{
  search->components++;
  for (uint32_t member = PROFILE_NONE; member != head;)
    {
      member = search->open.items[--search->open.count];
      search->vertices[member].component = search->components;
      VECTOR_PUSH (&search->order, member);
      log_trace (TRACE_TOPOLOGY, "%s has place %" PRIu32,
		 graph_name (search->graph, member), search->components);
    }
}

static void
search_from (struct search *search, uint32_t start)
{
  discover (search, start);
  while (search->path.count != 0)
    {
      uint32_t function = search->path.items[search->path.count - 1];
      struct vertex *vertex = &search->vertices[function];
      if (vertex->next_edge == PROFILE_NONE)
	{
	  search->path.count--;
	  if (vertex->earliest == vertex->found)
	    close_component (search, function);
	  continue;
	}

      /* An edge to a new function is looked at again on the way back.  */
      const struct graph_edge *edge
	  = &search->graph->edges.items[vertex->next_edge];
      const struct vertex *callee = &search->vertices[edge->callee];
      if (callee->found == 0)
	{
	  discover (search, edge->callee);
	  continue;
	}
      if (callee->component == 0 && callee->earliest < vertex->earliest)
	vertex->earliest = callee->earliest;
      vertex->next_edge = edge->next_of_caller;
    }
}

/* Give each component of several functions an entry.  They are numbered in the
   order of their code, as gprof's are.  */
static void
add_cycles (const struct search *search)
{
  struct graph *graph = search->graph;
  struct component
  {
    uint32_t size;
    uint32_t entry;
  } *components = xcalloc (search->components + 1, sizeof *components);
  VECTOR_FOREACH (function, &search->order)
    components[search->vertices[*function].component].size++;

  for (uint32_t i = 0; i < graph->profile->functions.count; i++)
    {
      struct component *component = &components[search->vertices[i].component];
      if (component->size < 2)
	continue;
      if (component->entry == 0)
	{
	  component->entry = (uint32_t) graph->entries.count;
	  VECTOR_PUSH (&graph->entries, GRAPH_ENTRY_EMPTY);
	}
      struct graph_entry *cycle = &graph->entries.items[component->entry];
      struct graph_entry *member = &graph->entries.items[i];
      member->cycle = component->entry;
      member->next_member = cycle->next_member;
      cycle->next_member = i;
      cycle->is_active = true;
      cycle->self += member->self;
      log_trace (TRACE_CYCLES, "cycle %" PRIu32 " has %s",
		 graph_cycle_number (graph, member->cycle),
		 graph_name (graph, i));
    }
  free (components);
  log_trace (TRACE_CYCLES, "%zu cycles among %zu functions",
	     graph->entries.count - graph->profile->functions.count,
	     search->order.count);
}

static void
count_cycle_calls (struct graph *graph)
{
  VECTOR_FOREACH (edge, &graph->edges)
    {
      uint32_t cycle = graph->entries.items[edge->callee].cycle;
      if (cycle == PROFILE_NONE || edge->caller == edge->callee)
	continue;
      if (graph_is_inner (graph, edge))
	graph->entries.items[cycle].inner_count += edge->count;
      else
	graph->entries.items[cycle].count += edge->count;
    }
}

/* Sampled arcs are weights, so they show how much time came from callers that the
   file lacks.  gprof would charge that to the callers that it has.  */
static void
find_unexplained (struct graph *graph, uint32_t index)
{
  struct graph_entry *entry = &graph->entries.items[index];
  double missing = graph_total (graph, index) - (double) entry->count;
  if (graph->profile->run.max_frames <= 1)
    {
      /* Each sample made at most one arc, which led to where it fell.  */
      missing = entry->self - (double) (entry->count + entry->inner_count);
      for (uint32_t i = entry->next_member; i != PROFILE_NONE;
	   i = graph->entries.items[i].next_member)
	missing -= (double) graph->entries.items[i].inner_count;
    }
  if (missing >= 0.5)
    entry->unexplained = missing / (missing + (double) entry->count);
}

static void
collect_from_callees (struct graph *graph, uint32_t function)
{
  struct graph_entry *entries = graph->entries.items;
  for (uint32_t i = entries[function].first_to_callee; i != PROFILE_NONE;
       i = graph->edges.items[i].next_of_caller)
    {
      struct graph_edge *edge = &graph->edges.items[i];
      if (graph_is_inner (graph, edge))
	continue;
      const struct graph_entry *callee
	  = &entries[graph_whole (graph, edge->callee)];
      double share = (double) edge->count / (double) callee->count
		     * (1 - callee->unexplained);
      edge->self = callee->self * share;
      edge->children = callee->children * share;
      entries[function].children += edge->self + edge->children;
      if (entries[function].cycle != PROFILE_NONE)
	entries[entries[function].cycle].children
	    += edge->self + edge->children;
      log_trace (TRACE_PROPAGATION,
		 "%s gets %.4f of %s: self %.0f, children %.0f",
		 graph_name (graph, function), share,
		 graph_name (graph, edge->callee), edge->self, edge->children);
    }
}

void
propagate (struct graph *graph)
{
  size_t count = graph->profile->functions.count;
  struct search search
      = { .graph = graph,
	  .vertices = xcalloc (count, sizeof (struct vertex)) };
  for (uint32_t i = 0; i < count; i++)
    if (graph->entries.items[i].is_active && search.vertices[i].found == 0)
      search_from (&search, i);
  add_cycles (&search);
  count_cycle_calls (graph);

  for (size_t i = 0; i < search.order.count; i++)
    {
      uint32_t whole = graph_whole (graph, search.order.items[i]);
      collect_from_callees (graph, search.order.items[i]);
      if (graph->kind == GRAPH_ARCS
	  && (i + 1 == search.order.count
	      || graph_whole (graph, search.order.items[i + 1]) != whole))
	find_unexplained (graph, whole);
    }
  free (search.vertices);
  free (search.path.items);
  free (search.open.items);
  free (search.order.items);
}
