/* Which tasks and stacks a selection keeps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/filter.h"

void
filter_clear (struct filter *filter)
{
  free (filter->tasks);
  free (filter->focus);
  free (filter->ignore);
  free (filter->text);
}

static unsigned char
traits_of (const struct filter *filter, const struct profile *profile,
	   uint32_t location)
{
  const struct location *at = &profile->locations.items[location];
  unsigned char traits
      = profile_mark_at (profile, location) != MARK_NONE ? FILTER_MARKED : 0;
  for (uint32_t i = 0; i < at->frame_count; i++)
    {
      uint32_t function = profile_frames (profile, at)[i].function;
      if (filter->focus != NULL && filter->focus[function])
	traits |= FILTER_FOCUSED;
      if (filter->ignore != NULL && filter->ignore[function])
	traits |= FILTER_IGNORED;
    }
  return traits;
}

unsigned char *
filter_traits (const struct filter *filter, const struct profile *profile)
{
  if (filter->focus == NULL && filter->ignore == NULL)
    return NULL;
  AUTO_FREE unsigned char *own = xmalloc (profile->locations.count);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    own[i] = traits_of (filter, profile, i);
  unsigned char *traits = xcalloc (profile->stacks.count, 1);
  for (size_t i = 0; i < profile->stacks.count; i++)
    {
      const struct stack_node *node = &profile->stacks.items[i];
      if (node->parent != PROFILE_NONE)
	traits[i] = traits[node->parent] | own[node->location];
    }
  return traits;
}

bool
filter_keeps (const struct filter *filter, uint32_t task, unsigned traits)
{
  return (filter->tasks == NULL || filter->tasks[task])
	 && (filter->focus == NULL || (traits & FILTER_FOCUSED) != 0)
	 && (traits & FILTER_IGNORED) == 0;
}

bool
filter_doubts (const struct filter *filter, uint32_t task, unsigned traits)
{
  return (traits & FILTER_MARKED) != 0
	 && (filter_keeps (filter, task, traits)
		 ? filter->ignore != NULL
		 : filter_keeps (filter, task, traits | FILTER_FOCUSED));
}
