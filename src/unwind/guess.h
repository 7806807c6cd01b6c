/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_GUESS_H
#define UNWIND_GUESS_H 1

#include "track/tracker.h"
#include "unwind/state.h"

/* Move STATE to its caller in PROCESS, if a plausible one can be found, and say
   in *USED_FRAME_POINTER how.  It is at VADDR in BINARY, or in code without a
   file if that is NULL.  RETURN_OFFSET is as in a RULE_GUESS.  */
extern enum unwind_end guess_step (const struct process *process,
				   struct binary *binary, uint64_t vaddr,
				   int return_offset, struct state *state,
				   bool *used_frame_pointer);

/* Return such an offset for STATE, in code of PROCESS that has no file.  */
extern int guess_return_offset (const struct tracker *tracker,
				struct process *process,
				const struct state *state);

#endif
