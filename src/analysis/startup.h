/* The frames that only start a program or a thread.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_STARTUP_H
#define ANALYSIS_STARTUP_H 1

#include "analysis/calltree.h"

/* Return whether NODE of TREE is such a frame, given that only others of the kind have called it.  */
extern bool startup_has (const struct calltree *tree,
			 const struct call_node *node);

#endif
