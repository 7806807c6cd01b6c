/* Telling the entry of a fiber or coroutine from a failure.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_FIBER_H
#define UNWIND_FIBER_H 1

#include "unwind/hint.h"

/* Return whether nothing called FRAME, for which RULE was derived.  START has the
   copy of the stack.  */
extern bool fiber_starts_at (struct hints *hints, const struct frame *frame,
			     const struct rule *rule,
			     const struct state *start);

#endif
