/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_GUESS_H
#define UNWIND_GUESS_H 1

#include "unwind/hint.h"
#include "unwind/state.h"

/* Move STATE, which is at FRAME, to its caller, if a plausible one can be
   found, and say how in *METHOD.  RETURN_OFFSET is as in a RULE_GUESS.  */
extern enum unwind_end guess_step (struct hints *hints,
				   const struct frame *frame,
				   int return_offset, struct state *state,
				   enum frame_method *method);

/* Return such an offset for STATE, in code that has no file.  */
extern int guess_return_offset (struct hints *hints,
				const struct state *state);

#endif
