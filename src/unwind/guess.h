/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_GUESS_H
#define UNWIND_GUESS_H 1

#include "track/tracker.h"
#include "unwind/state.h"

/* The code that a frame is in: at VADDR in BINARY, or if that is NULL, at that
   address of PROCESS.  */
struct guess_site
{
  const struct tracker *tracker;
  struct process *process;
  struct binary *binary;
  uint64_t vaddr;
};

/* Move STATE, which is at SITE, to its caller, if a plausible one can be found,
   and say how in *METHOD.  RETURN_OFFSET is as in a RULE_GUESS.  */
extern enum unwind_end guess_step (const struct guess_site *site,
				   int return_offset, struct state *state,
				   enum frame_method *method);

/* Return such an offset for STATE, in code of PROCESS that has no file.  */
extern int guess_return_offset (const struct tracker *tracker,
				struct process *process,
				const struct state *state);

#endif
