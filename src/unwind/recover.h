/* Stepping by CFI that needs a register which a probe lacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_RECOVER_H
#define UNWIND_RECOVER_H 1

#include "unwind/hint.h"
#include "unwind/rule.h"

/* Return whether RULE needs a register that STATE does not have.  */
static inline bool
recover_is_needed (const struct rule *rule, const struct state *state)
{
  return rule->kind == RULE_SIMPLE
	 && (!state_has (state, rule->cfa_register)
	     || (rule->return_register != RULE_IN_MEMORY
		 && !state_has (state, rule->return_register)));
}

/* Move such a STATE, which is at FRAME, to its caller if the code or the stack shows where
   that is, and say how in *METHOD.  */
extern enum unwind_end recover_step (struct hints *hints,
				     const struct frame *frame,
				     const struct rule *rule,
				     struct state *state,
				     enum frame_method *method);

/* A frame that was searched for must prove itself, by leading to the root.  Return how many of
   the COUNT FRAMES of a probe, which began at START and ended for the reason *END, can stay.  One whose call is not
   known is moved to the start of its function.  */
extern size_t recover_finish (struct hints *hints, const struct state *start,
			      struct frame *frames, size_t count,
			      enum unwind_end *end);

#endif
