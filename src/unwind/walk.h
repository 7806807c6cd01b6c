/* One pass over a sample, from frame to frame.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_WALK_H
#define UNWIND_WALK_H 1

#include "unwind/hint.h"
#include "unwind/rulecache.h"

/* What the runtimes know of their code.  */
struct jit_rules
{
  /* May be NULL.  Fill *RULE, if they have one for STATE in PROCESS, which has no file and has called
     CALLEE, or with NULL was sampled.  */
  bool (*find) (void *context, struct process *process,
		const struct frame *callee, const struct state *state,
		struct rule *rule);
  void *context;
};

/* What lasts from one walk to the next.  */
struct walker
{
  bool always_libdwfl;
  struct jit_rules jit;
  struct rulecache cache;
  struct hints hints;
};

/* The caller sets all but COUNT and END.  */
struct walk
{
  const struct event *event;
  struct frame *frames;
  size_t limit;
  /* Unless NULL, the frame that is to be left by OTHER_RULE rather than its own.  */
  const struct frame *overruled;
  struct rule other_rule;

  size_t count;
  enum unwind_end end;
};

/* Fill *STATE as it is at the innermost frame of SAMPLE.  */
extern void walk_first_state (const struct event_sample *sample,
			      struct state *state);

/* Take WALK, and then off its end the frames that cannot be trusted.  */
extern void walk_take (struct walker *walker, struct walk *walk);

#endif
