/* The figures of each function, and who calls it most.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/hottest.h"

/* The innermost function of a stack, and the one that called it; or PROFILE_NONE.  */
struct call
{
  uint32_t function;
  uint32_t caller;
};

/* A live view does this every second, so nothing is merged or sorted.  */
void
hottest_begin (struct hottest *hottest, const struct profile *profile,
	       bool inlines)
{
  AUTO_FREE struct calltree tree = calltree_make (
      profile, (struct calltree_options){ .by_location = true });
  *hottest = (struct hottest){ .sums = xcalloc (profile->functions.count,
						sizeof *hottest->sums),
			       .callers.profile = profile };
  AUTO_FREE struct call *calls = xcalloc (tree.count, sizeof *calls);
  for (uint32_t i = 1; i < tree.count; i++)
    {
      const struct call_node *node = &tree.nodes[i];
      struct call *call = &calls[i];
      *call = (struct call){ PROFILE_NONE, PROFILE_NONE };
      if (node->depth == CALLTREE_ROOT_DEPTH)
	continue;

      *call = calls[node->parent];
      const struct location *at = &profile->locations.items[node->label];
      for (uint32_t j = at->frame_count; j > 0; j = inlines ? j - 1 : 0)
	{
	  uint32_t function = profile_frames (profile, at)[j - 1].function;
	  struct calltree_sum *sum = &hottest->sums[function];
	  if (calltree_counts (&sum->counted_until, i, node->end))
	    sum->total += node->total.weight;
	  if (function != call->function)
	    *call = (struct call){ function, call->function };
	}
      hottest->sums[call->function].self += node->self.weight;
      if (call->caller != PROFILE_NONE)
	favourites_add (&hottest->callers, call->function, call->caller,
			node->self.weight);
    }
}

void
hottest_end (struct hottest *hottest)
{
  free (hottest->sums);
  favourites_clear (&hottest->callers);
}
