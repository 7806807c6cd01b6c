/* Frames that say what a thread was doing, where no code can.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_STATE_H
#define PROFILE_STATE_H 1

#include "profile/profile.h"

/* Such a frame is the innermost of its stack, or all of it if the rest is not known.  */
#define STATE_QUEUED "[waiting for a CPU]"
#define STATE_STOPPED "[stopped]"
#define STATE_BLOCKED "[blocked]"
/* Followed by the name of a system call or another cause, and a bracket.  */
#define STATE_BLOCKED_IN "[blocked: "
/* On a CPU without a sample: where the kernel is not sampled, and anywhere else.  */
#define STATE_IN_KERNEL "[in the kernel]"
#define STATE_UNSAMPLED "[on a CPU]"
/* The kernel dropped the records that would have told.  */
#define STATE_LOST "[lost]"

/* Return the location of the state called NAME.  */
extern uint32_t state_location (struct profile *profile, const char *name);

/* Return whether NAME is one of those above, and whether it is one of a thread that
   is off the CPU.  */
extern bool state_is_name (const char *name);
extern bool state_is_wait (const char *name);

static inline bool
state_is_at (const struct profile *profile, uint32_t location)
{
  return profile_object_at (profile, location)->kind == OBJECT_STATES;
}

#endif
