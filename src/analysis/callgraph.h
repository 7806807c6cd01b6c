/* Making the call graph of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_CALLGRAPH_H
#define ANALYSIS_CALLGRAPH_H 1

#include "analysis/graph.h"

/* Fill *GRAPH from the selection PROFILE, which has names and must outlive it.  With
   INLINES, inlined functions count by themselves.  Release it with callgraph_end.  */
extern void callgraph_begin (struct graph *graph,
			     const struct profile *profile, bool inlines);
extern void callgraph_end (struct graph *graph);

/* Add an edge that no sample has, unless there is one already.  */
extern void callgraph_add_static (struct graph *graph, uint32_t caller,
				  uint32_t callee);

#endif
