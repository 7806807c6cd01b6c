/* Stepping through the kernel's signal frame, without CFI.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_SIGFRAME_H
#define UNWIND_SIGFRAME_H 1

#include "unwind/state.h"

/* Move STATE, which is at a signal trampoline, to the code that was interrupted.  */
extern enum unwind_end sigframe_leave (struct state *state);

#endif
