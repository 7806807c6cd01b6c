/* Learning where the stack of each thread ends, so that BPF can copy a deep one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_DEEP_H
#define COLLECT_DEEP_H 1

#include "collect/state.h"

/* Learn from CHAIN, the frames of the sample EVENT of THREAD, whose stack WAS_EXTENDED or not.  If
   it was cut for being beyond the limit, CHAIN gets that as its end.  */
extern void deep_learn (struct collector *collector, struct thread *thread,
			const struct event *event, bool was_extended,
			struct callchain *chain);

/* Forget the stack of THREAD, which ends or has got another.  */
extern void deep_forget (struct collector *collector, struct thread *thread);

#endif
