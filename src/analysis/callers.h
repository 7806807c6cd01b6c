/* An outline turned over: from where the samples fell, up to their callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_CALLERS_H
#define ANALYSIS_CALLERS_H 1

#include "analysis/outline.h"

/* Fill *CALLERS from TREE, which was made of SOURCE.  Its roots are the functions where stacks end
   or, if any are wanted, those, with all that they called.  A node's SELF is the stacks that have no
   further caller.  Nodes below the size LEAST get no children.  Release it with outline_end.  */
extern void callers_begin (struct outline *callers, const struct outline *tree,
			   const struct outline_source *source,
			   uint64_t least);

#endif
