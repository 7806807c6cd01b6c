/* Choosing processes and threads by name or by id.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_TASKSPEC_H
#define OUTPUT_TASKSPEC_H 1

#include "profile/profile.h"

/* Return whether SPEC stands for TASK.  It is a name or a glob for either of its names, its pid or
   tid, or PID/TID.  */
extern bool taskspec_fits (const char *spec, const struct task *task);

/* Return whether SPEC may be an id.  */
static inline bool
taskspec_needs_ids (const char *spec)
{
  return isdigit ((unsigned char) spec[0]);
}

#endif
