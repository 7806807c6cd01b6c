/* For --wall: which threads to look at, when, and how many stacks to take.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_PROBER_H
#define RECORD_PROBER_H 1

#include "perf/sampler.h"

struct collector;

/* Looks at the threads whose waits lack a stack or a name, within a budget of its own time; and
   pauses the stacks of switches where they would cost the program too much.  */
struct prober;

/* Return a prober that serves the timelines of COLLECTOR with up to STACK_SIZE bytes of stack,
   about once in PERIOD_NS while short waits matter.  CGROUP is the folder that the threads
   are kept to, or -1; all are borrowed.  Release it with prober_end, which accepts NULL.  */
extern struct prober *prober_begin (struct collector *collector,
				    struct sampler *sampler,
				    uint32_t stack_size, uint64_t period_ns,
				    int cgroup);
extern void prober_end (struct prober *prober);

/* Return when the rings should be read next.  */
extern uint64_t prober_due (const struct prober *prober);

/* Call these before and after reading them.  With IS_LAST, all is due.  */
extern void prober_prepare (struct prober *prober);
extern void prober_work (struct prober *prober, bool is_last);

#endif
