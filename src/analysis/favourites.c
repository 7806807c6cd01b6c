/* Which of several things each owner has most of, such as a function its callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <string.h>

#include "analysis/favourites.h"

static bool
precedes (const struct profile *profile, uint32_t a, uint32_t b)
{
  int order = profile == NULL ? 0
			      : strcmp (profile->functions.items[a].name,
					profile->functions.items[b].name);
  return order != 0 ? order < 0 : a < b;
}

void
favourites_add (struct favourites *favourites, uint32_t owner, uint32_t thing,
		uint64_t weight)
{
  if (weight == 0)
    return;
  while (favourites->best.count <= owner)
    VECTOR_ADD (&favourites->best, .thing = PROFILE_NONE);
  uint64_t sum = *map_at (&favourites->weights, map_pair (owner, thing))
      += weight;
  struct favourite *best = &favourites->best.items[owner];
  if (sum > best->weight
      || (sum == best->weight
	  && precedes (favourites->profile, thing, best->thing)))
    *best = (struct favourite){ sum, thing };
}

struct favourite
favourites_of (const struct favourites *favourites, uint32_t owner)
{
  return owner < favourites->best.count
	     ? favourites->best.items[owner]
	     : (struct favourite){ .thing = PROFILE_NONE };
}

void
favourites_add_leaves (struct favourites *favourites,
		       const struct profile *profile, const uint32_t *owners,
		       bool inlines)
{
  favourites->profile = profile;
  VECTOR_FOREACH (total, &profile->totals)
    {
      uint32_t leaf = profile_leaf (profile, total);
      favourites_add (
	  favourites, owners[total->task],
	  inlines ? profile_frames (profile, &profile->locations.items[leaf])
			->function
		  : profile_real_function (profile, leaf),
	  total->figure.weight);
    }
}

void
favourites_clear (struct favourites *favourites)
{
  free (favourites->best.items);
  map_clear (&favourites->weights);
}
