/* How the time of each function differs between the ranks of a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/spread.h"

#include "analysis/calltree.h"
#include "util/alloc.h"

static bool
has_several_ranks (const struct profile *profile)
{
  int32_t first = RANK_NONE;
  VECTOR_FOREACH (total, &profile->totals)
    {
      int32_t rank = profile->tasks.items[total->task].rank;
      if (rank != RANK_NONE && first != RANK_NONE && rank != first)
	return true;
      first = first != RANK_NONE ? first : rank;
    }
  return false;
}

/* Add to SPREAD the WEIGHT of the last rank of SPREADS.  */
static void
add (const struct spreads *spreads, struct spread *spread, uint64_t weight)
{
  int32_t rank = spreads->ranks.items[spreads->ranks.count - 1];
  if (weight == 0)
    return;
  if (spread->sum == 0 || weight < spread->least)
    {
      spread->least = weight;
      spread->least_rank = rank;
    }
  if (weight > spread->greatest)
    {
      spread->greatest = weight;
      spread->greatest_rank = rank;
    }
  spread->unbroken += spread->unbroken == spreads->ranks.count - 1;
  spread->sum += weight;
}

/* Take in the first rank that has no weight in SPREAD, if there is one.  */
static void
finish (const struct spreads *spreads, struct spread *spread)
{
  if (spread->unbroken == spreads->ranks.count)
    return;
  spread->least = 0;
  spread->least_rank = spreads->ranks.items[spread->unbroken];
}

bool
spread_begin (struct spreads *spreads, const struct profile *profile,
	      bool inlines)
{
  if (!has_several_ranks (profile))
    return false;
  size_t count = profile->functions.count;
  *spreads
      = (struct spreads){ .self = xcalloc (count + 1, sizeof (struct spread)),
			  .total
			  = xcalloc (count + 1, sizeof (struct spread)) };
  AUTO_FREE struct calltree tree = calltree_make (
      profile,
      (struct calltree_options){ CALLTREE_RANKS, .inlines = inlines });
  AUTO_FREE struct calltree_sum *sums = xcalloc (count, sizeof *sums);
  for (uint32_t root = 1; root < tree.count; root = tree.nodes[root].end)
    {
      int32_t rank = profile->tasks.items[tree.nodes[root].label].rank;
      uint64_t weight = tree.nodes[root].total.weight;
      if (rank == RANK_NONE)
	{
	  spreads->rankless_weight = weight;
	  continue;
	}
      VECTOR_PUSH (&spreads->ranks, rank);
      add (spreads, &spreads->self[count], weight);
      add (spreads, &spreads->total[count], weight);
      calltree_sum (&tree, root, NULL, sums);
      for (uint32_t i = root + 1; i < tree.nodes[root].end; i++)
	{
	  uint32_t function = tree.nodes[i].label;
	  add (spreads, &spreads->self[function], sums[function].self);
	  add (spreads, &spreads->total[function], sums[function].total);
	  sums[function] = (struct calltree_sum){ 0 };
	}
    }
  for (size_t i = 0; i <= count; i++)
    {
      finish (spreads, &spreads->self[i]);
      finish (spreads, &spreads->total[i]);
    }
  return true;
}

void
spread_end (struct spreads *spreads)
{
  free (spreads->ranks.items);
  free (spreads->self);
  free (spreads->total);
}
