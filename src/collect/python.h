/* Processes that run CPython, and the Python frames of their samples.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_PYTHON_H
#define COLLECT_PYTHON_H 1

#include "collect/state.h"
#include "runtime/cpython_join.h"
#include "runtime/cpython_probe.h"
#include "runtime/cpython_trampolines.h"

/* What is kept for all of them.  */
struct pythons
{
  /* From the key of a binary to its struct cpython; and the keys of those that have none.  */
  struct map interpreters;
  struct map others;
  struct cpython_codes codes;
  struct cpython_probe probe;

  struct trampoline_names trampoline_names;

  struct cpython_join join;
  VECTOR (struct python_frame) frames;
};

extern struct pythons *pythons_begin (const struct access *access);
extern void pythons_end (struct pythons *pythons);

/* Follow PROCESS as it gets MAPPING, is forked from PARENT, and ends or calls exec.  */
extern void python_map (struct collector *collector, struct process *process,
			const struct mapping *mapping);
extern void python_fork (struct collector *collector, struct process *process,
			 struct process *parent);
extern void python_finish (struct collector *collector,
			   struct process *process);

/* Tell BPF of any CPython in PROCESS, if it has not been told.  */
extern void python_announce (struct collector *collector,
			     struct process *process);

/* Fetch the frames of THREAD, which is asleep, for the probe that comes next.  Return how many reads
   that took.  */
extern uint64_t python_probe (struct collector *collector,
			      struct thread *thread);

/* Fill *RULE if STATE, which is in code without a file and has called CALLEE, is in a trampoline of -X perf.  */
extern bool python_trampoline_rule (const struct process *process,
				    const struct frame *callee,
				    const struct state *state,
				    struct rule *rule);

/* Give CHAIN, the native frames of the sample EVENT of PROCESS, those of Python.  */
extern void python_add_frames (struct collector *collector,
			       struct process *process,
			       const struct event *event,
			       struct callchain *chain);

#endif
