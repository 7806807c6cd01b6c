/* Taking one step through libdwfl.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_STEP_H
#define UNWIND_STEP_H 1

#include "unwind/rule.h"

/* Move STATE, which is at VADDR in BINARY, to its caller.  RULE is the one for
   that address, and is from CFI.  */
extern enum unwind_end step_by_libdwfl (struct binary *binary, uint64_t vaddr,
					const struct rule *rule,
					struct state *state);

#endif
