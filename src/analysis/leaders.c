/* The few hottest functions, with their totals and who calls them most.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/leaders.h"

#include "analysis/ranking.h"
#include "analysis/self.h"

/* A bit for each leader.  */
_Static_assert(LEADERS_LIMIT <= 16, "too many leaders for their sets");

static size_t
choose (const struct profile *profile, bool inlines, struct leader *leaders)
{
  AUTO_FREE struct figure *self
      = self_figures (profile, inlines ? SELF_BY_INLINED : SELF_BY_FUNCTION);
  AUTO (ranking_clear) struct ranking ranking = { 0 };
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (self[i].weight != 0)
      VECTOR_ADD (&ranking.rows, .weights[AFTER] = self[i].weight,
		  .number = i);
  ranking_cut (&ranking, 0, LEADERS_LIMIT);
  for (size_t i = 0; i < ranking.shown; i++)
    leaders[i]
	= (struct leader){ ranking.rows.items[i].number,
			   .self = ranking.rows.items[i].weights[AFTER] };
  return ranking.shown;
}

/* Return the first of the frames of AT that count; the others follow it.  */
static uint32_t
first_frame (const struct location *at, bool inlines)
{
  return inlines || at->frame_count == 0 ? 0 : at->frame_count - 1;
}

/* Return the set of leaders in each stack, given the BITS of each function.  */
static uint16_t *
sets_of_stacks (const struct profile *profile, bool inlines,
		const uint16_t *bits)
{
  AUTO_FREE uint16_t *here = xcalloc (profile->locations.count, sizeof *here);
  for (size_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      for (uint32_t j = first_frame (at, inlines); j < at->frame_count; j++)
	here[i] |= bits[profile_frames (profile, at)[j].function];
    }
  uint16_t *sets = xcalloc (profile->stacks.count, sizeof *sets);
  for (size_t i = 0; i < profile->stacks.count; i++)
    {
      const struct stack_node *node = &profile->stacks.items[i];
      if (node->parent != PROFILE_NONE)
	sets[i] = sets[node->parent] | here[node->location];
    }
  return sets;
}

/* If STACK ends in a function with one of BITS, add WEIGHT to the function that called that.  */
static void
add_caller (struct favourites *callers, bool inlines, const uint16_t *bits,
	    uint32_t stack, uint64_t weight)
{
  const struct profile *profile = callers->profile;
  uint32_t leaf = PROFILE_NONE;
  for (const struct stack_node *node = &profile->stacks.items[stack];
       node->parent != PROFILE_NONE;
       node = &profile->stacks.items[node->parent])
    {
      const struct location *at = &profile->locations.items[node->location];
      for (uint32_t j = first_frame (at, inlines); j < at->frame_count; j++)
	{
	  uint32_t function = profile_frames (profile, at)[j].function;
	  leaf = leaf != PROFILE_NONE ? leaf : function;
	  if (bits[leaf] != 0 && function != leaf)
	    favourites_add (callers, (uint32_t) __builtin_ctz (bits[leaf]),
			    function, weight);
	  if (bits[leaf] == 0 || function != leaf)
	    return;
	}
    }
}

size_t
leaders_find (const struct profile *profile, bool inlines,
	      struct leader leaders[LEADERS_LIMIT])
{
  size_t count = choose (profile, inlines, leaders);
  AUTO_FREE uint16_t *bits = xcalloc (profile->functions.count, sizeof *bits);
  for (size_t i = 0; i < count; i++)
    bits[leaders[i].function] = (uint16_t) (1U << i);
  AUTO_FREE uint16_t *sets = sets_of_stacks (profile, inlines, bits);
  AUTO (favourites_clear) struct favourites callers = { .profile = profile };
  VECTOR_FOREACH (total, &profile->totals)
    if (sets[total->stack] != 0)
      {
	for (unsigned set = sets[total->stack]; set != 0; set &= set - 1)
	  leaders[__builtin_ctz (set)].total += total->figure.weight;
	add_caller (&callers, inlines, bits, total->stack,
		    total->figure.weight);
      }
  for (uint32_t i = 0; i < count; i++)
    leaders[i].caller = favourites_of (&callers, i);
  return count;
}
