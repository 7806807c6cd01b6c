/* Which stack and state each stretch of a thread's life is charged to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_CHARGE_H
#define COLLECT_CHARGE_H 1

#include "collect/timeline_state.h"

/* Return STACK, which may be PROFILE_NONE for no frames, in TASK and with STATE inside.  The
   thread may have got another name since it was taken.  */
extern uint32_t charge_stack (struct timelines *timelines, uint32_t task,
			      struct sampled_stack stack, uint32_t state);

/* Pay NS of the wall time of TIMELINE, in TERM, to the state called NAME, without a stack.  */
extern void charge_state (struct timelines *timelines,
			  struct timeline *timeline, const char *name,
			  uint64_t ns, struct ledger_term term);

/* Take note that TIMELINE has been on a CPU until TIME.  */
extern void charge_run (struct timelines *timelines, struct timeline *timeline,
			uint64_t time);

/* Enter the wait of TIMELINE, which ends at TIME, in its ledger.  Return whether the thread could
   have run all along.  */
extern bool charge_wait (struct timelines *timelines,
			 struct timeline *timeline, uint64_t time);

/* Hold the wait, until TIME, of a TIMELINE that has not run, until it is known whether it IS_IDLE
   to its end.  */
extern void charge_hold (struct timelines *timelines,
			 struct timeline *timeline, uint64_t time);
extern void charge_held (struct timelines *timelines,
			 struct timeline *timeline, bool is_idle);

/* Take the scheduler's sum of the time that TIMELINE was queued, or UINT64_MAX for none.  */
extern void charge_queued (struct timelines *timelines,
			   struct timeline *timeline, uint64_t queued_ns);

/* Pay to STACK the time on a CPU that its sample, at TIME, stands for.  */
extern void charge_sample (struct timelines *timelines,
			   struct timeline *timeline, uint64_t time,
			   struct sampled_stack stack);

/* Pay all that TIMELINE has so far.  */
extern void charge_rest (struct timelines *timelines,
			 struct timeline *timeline);

#endif
