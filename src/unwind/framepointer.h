/* Whether a function without CFI has set the frame pointer.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_FRAMEPOINTER_H
#define UNWIND_FRAMEPOINTER_H 1

#include "track/tracker.h"
#include "unwind/state.h"

/* A function that keeps no frame pointer leaves an outer one's in the register,
   and following that skips the frames between.  Return whether there is evidence
   that STATE's pointer, which leads to RETURN_PC, is that of STATE's own function.
   That is at VADDR in BINARY or, if that is NULL, at that address of PROCESS.  */
extern bool framepointer_is_own (const struct tracker *tracker,
				 struct process *process,
				 struct binary *binary, uint64_t vaddr,
				 const struct state *state,
				 uint64_t return_pc);

#endif
