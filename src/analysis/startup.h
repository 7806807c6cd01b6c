/* The frames that only start a program or a thread.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_STARTUP_H
#define ANALYSIS_STARTUP_H 1

#include "profile/profile.h"

enum startup_role
{
  STARTUP_NONE,
  /* It is such a frame if only others of the kind have called it.  */
  STARTUP_FRAME,
  /* And so is its caller, which may be a stripped _start or the main that Rust makes.  */
  STARTUP_ENTRY
};

extern enum startup_role startup_role (const struct profile *profile,
				       uint32_t function);

#endif
