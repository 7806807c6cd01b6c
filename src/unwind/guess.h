/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_GUESS_H
#define UNWIND_GUESS_H 1

#include "unwind/callsite.h"

/* Move STATE, which is at FRAME, to its caller, if a plausible one can be
   found, and say how in *METHOD.  RETURN_OFFSET is as in a RULE_GUESS.  */
extern enum unwind_end guess_step (struct hints *hints,
				   const struct frame *frame,
				   int return_offset, struct state *state,
				   enum frame_method *method);

/* The same for a derived RULE, which is passed over unless it leads to a return
   address.  */
extern enum unwind_end guess_step_by_rule (struct hints *hints,
					   const struct frame *frame,
					   const struct rule *rule,
					   struct state *state,
					   enum frame_method *method);

/* The same for the simple RULE that a runtime has given, perhaps for earlier code at that address.  */
extern enum unwind_end guess_step_by_table (struct hints *hints,
					    const struct frame *frame,
					    const struct rule *rule,
					    struct state *state,
					    enum frame_method *method);

/* Return whether CALL can have led straight to code that has no CFI.  If it
   leads to code that has, then what we found belongs to an outer frame.  */
extern bool guess_is_plausible (struct call call);

/* Return whether the code that leads up to FRAME sets the frame pointer.  */
extern bool guess_sets_fp (struct hints *hints, const struct arch *arch,
			   const struct frame *frame);

/* Return a RETURN_OFFSET for STATE, in code that has no file.  */
extern int guess_return_offset (struct hints *hints,
				const struct state *state);

#endif
