/* Adding one sample to the profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_SAMPLE_H
#define COLLECT_SAMPLE_H 1

#include "collect/state.h"

/* A stack in the profile, and how unwinding it ended.  */
struct sampled_stack
{
  uint32_t task;
  uint32_t stack;
  enum unwind_end end;
  enum python_lack lack;
};

/* Unwind the sample EVENT, which came from THREAD, count it in the metric of its source, and
   return its stack.  */
extern struct sampled_stack sample_add (struct collector *collector,
					struct thread *thread,
					const struct event *event);

/* The same without counting anything, and with the kernel's frames only if WITH_KERNEL.  The
   frames stay in *CHAIN until the next sample.  With no frames, the stack is empty.  */
extern struct sampled_stack sample_unwind (struct collector *collector,
					   struct thread *thread,
					   const struct event *event,
					   bool with_kernel,
					   struct callchain *chain);

/* Return the task of THREAD, or that which it has if it IS_IDLE.  */
extern uint32_t sample_task (struct collector *collector,
			     struct thread *thread, bool is_idle);

#endif
