/* Frames that say what a thread was doing, where no code can.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/state.h"

#include "util/hash.h"

uint32_t
state_location (struct profile *profile, const char *name)
{
  /* Equal names have equal addresses in all profiles, so that they sum.  */
  uint32_t location = profile_location (
      profile, profile_object (profile, OBJECT_STATES, "", NULL, 0),
      hash_text (name, 0) >> 16);
  if (profile->locations.items[location].frame_count == 0)
    profile_name_plainly (profile, location, name, false);
  return location;
}

bool
state_is_wait (const char *name)
{
  return startswith (name, STATE_BLOCKED_IN)
	 || strcmp (name, STATE_BLOCKED) == 0
	 || strcmp (name, STATE_QUEUED) == 0
	 || strcmp (name, STATE_STOPPED) == 0;
}

bool
state_is_name (const char *name)
{
  return state_is_wait (name) || strcmp (name, STATE_IN_KERNEL) == 0
	 || strcmp (name, STATE_UNSAMPLED) == 0
	 || strcmp (name, STATE_LOST) == 0;
}
