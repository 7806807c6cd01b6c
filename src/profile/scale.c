/* Scaling up a profile of an event that was counted only some of the time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/scale.h"

void
scale_profile (struct profile *profile, uint32_t metric, double factor)
{
  if (factor <= 1)
    return;

  /* Rounding the running total keeps small weights from all falling one way.  */
  uint64_t unscaled = 0;
  uint64_t scaled = 0;
  for (uint32_t stack = 0; stack < profile->stacks.count; stack++)
    {
      struct total *total = profile_find_total (profile, stack, metric);
      if (total == NULL)
	continue;
      unscaled += total->figure.weight;
      total->figure.weight
	  = (uint64_t) ((double) unscaled * factor + 0.5) - scaled;
      scaled += total->figure.weight;
    }
  profile->metrics.items[metric].weight = scaled;
  profile->metrics.items[metric].period = 0;
}
