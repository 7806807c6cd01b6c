/* The figures of each function, and who calls it most.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/hottest.h"

void
hottest_begin (struct hottest *hottest, const struct profile *profile,
	       bool inlines)
{
  AUTO_FREE struct calltree tree = calltree_make (
      profile, (struct calltree_options){ .inlines = inlines });
  *hottest = (struct hottest){ .sums = xcalloc (profile->functions.count,
						sizeof *hottest->sums) };
  calltree_sum (&tree, 0, NULL, hottest->sums);

  AUTO_FREE uint32_t *callers = xcalloc (tree.count, sizeof *callers);
  for (uint32_t i = 1; i < tree.count; i++)
    {
      const struct call_node *node = &tree.nodes[i];
      const struct call_node *parent = &tree.nodes[node->parent];
      callers[i] = parent->depth <= CALLTREE_ROOT_DEPTH ? PROFILE_NONE
		   : parent->label == node->label	? callers[node->parent]
							: parent->label;
      if (callers[i] != PROFILE_NONE)
	favourites_add (&hottest->callers, node->label, callers[i],
			node->self.weight);
    }
}

void
hottest_end (struct hottest *hottest)
{
  free (hottest->sums);
  favourites_clear (&hottest->callers);
}
