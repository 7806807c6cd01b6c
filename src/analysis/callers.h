/* An outline turned over: from where the samples fell, up to their callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_CALLERS_H
#define ANALYSIS_CALLERS_H 1

#include "analysis/outline.h"

/* Fill *CALLERS from SOURCE, which does not fold recursion and has COUNT numbers.  Its roots are the functions
   where stacks end or, if any are wanted, the innermost calls of those.  Where a function comes a second time, its
   callers are those of its outermost call.  A node's SELF is the stacks that have no further caller.
   Nodes too small to be shown get no children.  Release it with outline_end.  */
extern void callers_begin (struct outline *callers,
			   const struct outline_source *source, size_t count);

#endif
