/* Finding the function between two frames, from the calls in the code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_CALLEE_H
#define UNWIND_CALLEE_H 1

#include "unwind/hint.h"

/* The call before RETURN_PC led to a function that has called the one at CALLEE_PC.  Return the
   address after such a call in that function, or zero if the code does not show one.  Set
   *IS_ONLY if it has no other.  */
extern uint64_t callee_find_call (struct hints *hints, uint64_t return_pc,
				  uint64_t callee_pc, bool *is_only);

/* The same for the function at FUNCTION_PC.  */
extern uint64_t callee_find_call_in (struct hints *hints, uint64_t function_pc,
				     uint64_t callee_pc, bool *is_only);

#endif
