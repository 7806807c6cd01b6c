/* A brief look at where a called function leads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_SURVEY_H
#define UNWIND_DERIVE_SURVEY_H 1

#include "unwind/derive/code.h"

/* Return whether the function at VADDR is seen to return.  */
extern bool survey_returns (struct code *code, uint64_t vaddr);

/* Return a bit for each register that it may change.  */
extern uint32_t survey_clobbers (struct code *code, uint64_t vaddr);

/* Return whether the function at FROM_VADDR may come to TO_VADDR other than by a
   call.  This takes no Capstone.  */
extern bool survey_may_lead (struct code *code, uint64_t from_vaddr,
			     uint64_t to_vaddr);

#endif
