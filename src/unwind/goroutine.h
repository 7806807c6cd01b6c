/* What Go's conventions tell of the frames between its stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_GOROUTINE_H
#define UNWIND_GOROUTINE_H 1

#include "unwind/hint.h"

/* Return whether PC, which follows no call, is where the goroutine of FRAME returns
   to at its end.  */
extern bool goroutine_ends_at (const struct frame *frame, uint64_t pc);

/* Return whether FRAME is Go's, and PC follows a call to another function, where the
   frame pointers that led to that may be stale.  */
extern bool goroutine_rules_out (struct hints *hints, const struct arch *arch,
				 const struct frame *frame, uint64_t pc);

/* The last of the COUNT FRAMES, which has RULE, may have no record, and the next
   record returns to CALLER.  If the frame is Go's, return true, and change *CALLER to the
   function between them if there is one, or *METHOD if there may be.  */
extern bool goroutine_find_caller (struct hints *hints,
				   const struct frame *frames, size_t count,
				   const struct rule *rule,
				   struct state *caller,
				   enum frame_method *method);

#endif
