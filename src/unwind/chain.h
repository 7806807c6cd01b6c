/* Going on by the kernel's walk of the frame pointers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_CHAIN_H
#define UNWIND_CHAIN_H 1

#include "unwind/hint.h"

/* Set SAMPLE, with all else zero.  */
struct chain
{
  const struct event_sample *sample;
  /* For the caller to set: why the copy of the stack leads no further.  */
  enum unwind_end why_needed;
  bool is_joined;
  /* Whether the last frame was put in because the next address is its.  */
  bool is_owed;
  /* The index of that address.  */
  size_t next;
};

/* Move STATE from the last of the COUNT FRAMES, which has RULE, to its caller, if
   CHAIN can be trusted to have that, and say how in *METHOD.  STATE then has no
   registers.  Otherwise return WHY_NEEDED.  */
extern enum unwind_end chain_step (struct hints *hints, struct chain *chain,
				   const struct frame *frames, size_t count,
				   const struct rule *rule,
				   struct state *state,
				   enum frame_method *method);

#endif
