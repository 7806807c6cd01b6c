/* Passing time up a call graph that has arcs but no stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_PROPAGATE_H
#define ANALYSIS_PROPAGATE_H 1

#include "analysis/graph.h"

/* Add the cycles of GRAPH, and share the time of each function or cycle among its
   callers in proportion to the counts of their edges.  */
extern void propagate (struct graph *graph);

#endif
