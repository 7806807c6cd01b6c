/* Scaling up a profile of an event that was counted only some of the time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/scale.h"

void
scale_profile (struct profile *profile, double factor)
{
  if (factor <= 1)
    return;
  for (size_t i = 0; i < profile->locations.count; i++)
    profile->locations.items[i].weight = 0;
  profile->weight = 0;
  profile->event.period = 0;

  /* Rounding the running total keeps small weights from all falling one way.  */
  uint64_t unscaled = 0;
  for (size_t i = 0; i < profile->nodes.count; i++)
    {
      struct node *node = &profile->nodes.items[i];
      if (node->weight == 0)
	continue;
      unscaled += node->weight;
      node->weight
	  = (uint64_t) ((double) unscaled * factor + 0.5) - profile->weight;
      profile->locations.items[node->location].weight += node->weight;
      profile->weight += node->weight;
    }
}
