/* Following each thread on and off the CPUs, for --wall.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_TIMELINE_H
#define COLLECT_TIMELINE_H 1

#include "collect/timeline_state.h"

/* Return timelines for COLLECTOR, which is borrowed.  Release them with timelines_end, which
   accepts NULL, once the threads are gone.  */
extern struct timelines *
timelines_begin (struct collector *collector,
		 const struct timeline_options *options);
extern void timelines_end (struct timelines *timelines);

/* Take an EVENT of THREAD, which is alive: one that only --wall has, or a sample that no metric
   counts; or else a sample that one does, which has this STACK.  */
extern void timeline_take (struct timelines *timelines, struct thread *thread,
			   const struct event *event);
extern void timeline_take_sample (struct timelines *timelines,
				  struct thread *thread,
				  const struct event *event,
				  struct sampled_stack stack);

/* Take an EVENT before and after the tracker applies it, and an EVENT_LOST of a ring that has been full
   since FULL_TIME at the latest.  */
extern void timelines_before_change (struct timelines *timelines,
				     const struct event *event);
extern void timelines_after_change (struct timelines *timelines,
				    const struct event *event);
extern void timelines_take_loss (struct timelines *timelines,
				 const struct event *event,
				 uint64_t full_time);

/* Pay all that the threads have until the END_TIME of TIMELINES, as sampling goes off; and
   start again at TIME.  */
extern void timelines_pause (struct timelines *timelines);
extern void timelines_resume (struct timelines *timelines, uint64_t time);

/* Pay or hold all that TIMELINE has until TIME, which empties its ledger.  Its phase goes on.  */
extern void timeline_catch_up (struct timelines *timelines,
			       struct timeline *timeline, uint64_t time);

/* Pay all that TIMELINE has until TIME, and free it.  */
extern void timeline_end (struct timelines *timelines,
			  struct timeline *timeline, uint64_t time);

/* Return whether a probe of TIMELINE should copy its stack.  At a switch, the kernel's copy stops
   at a page that was never touched, and BPF may not have been there to fetch the rest.  */
static inline bool
timeline_wants_stack (const struct timeline *timeline)
{
  return !timeline->has_cause || timeline->stack.end == UNWIND_NO_STACK
	 || timeline->stack.end == UNWIND_STACK_CUT
	 || (timeline->stack.lack != LACK_NONE
	     && timeline->stack.lack != LACK_VERSION);
}

/* Return whether TIMELINE, which is unprobed, should be probed at NOW.  */
extern bool timeline_wants_probe (const struct timelines *timelines,
				  const struct timeline *timeline,
				  uint64_t now);

#endif
