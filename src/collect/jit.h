/* Code that a process made as it ran.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_JIT_H
#define COLLECT_JIT_H 1

#include "collect/state.h"
#include "runtime/perfmap.h"

/* Find the way to the perf map of PROCESS, while it is still there.  */
extern void jit_prepare (struct collector *collector, struct process *process);

/* Return that way.  */
extern const struct perfmap *jit_perfmap (struct collector *collector,
					  struct process *process);

/* Return the location of PC, in the code without a file in PROCESS.  */
extern uint32_t jit_location (struct collector *collector,
			      struct process *process, uint64_t pc);

/* Count a sample that fell at such a LOCATION, which may never get a name.  */
extern void jit_count (struct process *process, uint32_t location);

/* Return the runtime that made or holds the code of FRAME, or
   RUNTIME_NATIVE.  */
extern enum runtime jit_runtime (struct collector *collector,
				 struct process *process,
				 const struct frame *frame);

/* Name that code from the perf map.  This is left until the process ends, since
   some programs write the map only then.  */
extern void jit_finish (struct collector *collector, struct process *process);

#endif
