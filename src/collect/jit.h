/* Code that a process made as it ran.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_JIT_H
#define COLLECT_JIT_H 1

#include "collect/state.h"
#include "profile/carry.h"
#include "runtime/perfmap.h"
#include "unwind/rule.h"

/* Find the way to the perf map of PROCESS, while it is still there.  */
extern void jit_prepare (struct collector *collector, struct process *process);

/* Return that way.  */
extern const struct perfmap *jit_perfmap (struct collector *collector,
					  struct process *process);

/* Open the file that EVENT maps in PROCESS, if it is a jitdump.  */
extern void jit_map (struct collector *collector, struct process *process,
		     const struct event *event);

/* The next four are for one sample of PROCESS, in this order.  Go on to its TIME.  */
extern void jit_catch_up (struct collector *collector, struct process *process,
			  uint64_t time);

/* Fill *RULE for STATE, in code without a file, if the jitdump has one.  */
extern bool jit_rule (struct process *process, const struct state *state,
		      struct rule *rule);

/* Return the location of PC, in such code.  */
extern uint32_t jit_location (struct collector *collector,
			      struct process *process, uint64_t pc);

/* Tell of the TOTAL that it has added, which for a wait has no figure.  */
extern void jit_count (struct process *process, const struct total *total);

/* Return the runtime that made or holds the code of FRAME, or
   RUNTIME_NATIVE.  */
extern enum runtime jit_runtime (struct collector *collector,
				 struct process *process,
				 const struct frame *frame);

/* Name that code from the jitdump and the perf map.  This is left until the process ends or, with
   IS_EXEC, turns into another program, since some write them only then.  */
extern void jit_finish (struct collector *collector, struct process *process,
			bool is_exec);

/* Name what can be of the code of PROCESS, in NAMES rather than in the profile.  */
extern void jit_name_so_far (struct process *process, struct profile *names);

/* Pass the stacks that are held for PROCESS to CARRY.  */
extern void jit_carry (struct process *process, struct carry *carry);

/* PROCESS has the code that PARENT has made so far.  */
extern void jit_fork (struct process *process, const struct process *parent);

#endif
