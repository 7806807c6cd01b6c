/* The functions of a profile and the calls between them, with their times.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_GRAPH_H
#define ANALYSIS_GRAPH_H 1

#include "profile/profile.h"

enum graph_kind
{
  /* Every figure is measured.  */
  GRAPH_STACKS,
  /* Time is shared among callers by their calls, or by sampled arcs.  */
  GRAPH_CALLS,
  GRAPH_ARCS
};

/* Times are weights.  Lists of edges and of members end in PROFILE_NONE.  */
struct graph_edge
{
  uint32_t caller;
  uint32_t callee;
  uint32_t next_of_caller;
  uint32_t next_of_callee;
  /* As in struct arc; zero with stacks.  */
  uint64_t count;
  /* The parts of the callee's times, or of its cycle's, that came this way.  */
  double self;
  double children;
  uint32_t counted_until;
  /* Whether it is known from the machine code alone.  */
  bool is_static;
};

/* A function, or a cycle as a whole.  */
struct graph_entry
{
  /* Its self time in the flat profile.  This is SELF, except that arcs know
     nothing of inlined functions.  */
  uint64_t own;
  double self;
  double children;
  /* The counts of the arcs from other entries, and of those within this one.  */
  uint64_t count;
  uint64_t inner_count;
  /* For GRAPH_ARCS, the fraction of its time that no arc accounts for.  */
  double unexplained;

  /* With stacks, the least depth at which the call tree has it.  */
  uint32_t depth;
  uint32_t first_to_callee;
  uint32_t first_from_caller;
  /* The entry of the cycle that it is in, or PROFILE_NONE.  */
  uint32_t cycle;
  /* From a cycle to its first member and on from there.  */
  uint32_t next_member;
  /* Whether a sample or an arc has it, and whether it has code of its own.  */
  bool is_active;
  bool is_real;
};

#define GRAPH_ENTRY_EMPTY                                  \
 ((struct graph_entry){ .first_to_callee = PROFILE_NONE,   \
			.first_from_caller = PROFILE_NONE, \
			.cycle = PROFILE_NONE,             \
			.next_member = PROFILE_NONE })

struct graph
{
  const struct profile *profile;
  enum graph_kind kind;
  /* One for each function of the profile, then the cycles.  */
  VECTOR (struct graph_entry) entries;
  VECTOR (struct graph_edge) edges;
  struct map edges_by_ends;
  /* The weight of the stacks that lack some frames.  */
  uint64_t cut_weight;
};

/* Fill *GRAPH from the selection PROFILE, which has names and must outlive it.
   With INLINES, inlined functions count by themselves.  Unless it has stacks,
   its times are complete only after propagate.  Release it with graph_end.  */
extern void graph_begin (struct graph *graph, const struct profile *profile,
			 bool inlines);
extern void graph_end (struct graph *graph);

/* Add an edge that no sample has, unless there is one already.  */
extern void graph_add_static (struct graph *graph, uint32_t caller,
			      uint32_t callee);

static inline bool
graph_is_cycle (const struct graph *graph, uint32_t entry)
{
  return entry >= graph->profile->functions.count;
}

/* Cycles are numbered from one.  */
static inline uint32_t
graph_cycle_number (const struct graph *graph, uint32_t entry)
{
  return entry - (uint32_t) graph->profile->functions.count + 1;
}

/* Return the cycle that ENTRY is in, or else ENTRY.  */
static inline uint32_t
graph_whole (const struct graph *graph, uint32_t entry)
{
  uint32_t cycle = graph->entries.items[entry].cycle;
  return cycle != PROFILE_NONE ? cycle : entry;
}

/* Return whether EDGE stays within one function or one cycle.  */
static inline bool
graph_is_inner (const struct graph *graph, const struct graph_edge *edge)
{
  return graph_whole (graph, edge->caller)
	 == graph_whole (graph, edge->callee);
}

static inline double
graph_total (const struct graph *graph, uint32_t entry)
{
  return graph->entries.items[entry].self
	 + graph->entries.items[entry].children;
}

/* Return what to call ENTRY in a trace.  */
static inline const char *
graph_name (const struct graph *graph, uint32_t entry)
{
  return graph_is_cycle (graph, entry)
	     ? "<cycle>"
	     : graph->profile->functions.items[entry].name;
}

#endif
