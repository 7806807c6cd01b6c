/* What a thread is blocked in.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_CAUSE_H
#define COLLECT_CAUSE_H 1

#include "collect/state.h"

/* A sample at a switch has the stack, but need not tell the system call: x86 does not show the
   number, and a thread outside one may be stopped or in a page fault.  So what a probe finds
   is remembered for later waits in the same place.  All zeros but COLLECTOR is a start;
   release it with causes_clear.  */
struct causes
{
  struct collector *collector;
  /* From a location to the code before it; and from a system call or a site to its state.  */
  struct map code;
  struct map system_calls;
  struct map sites;
};

/* What the stack at a switch tells.  States are locations.  */
struct cause
{
  uint32_t state;
  /* Whether that is the system call by name, and whether the thread seems to be in one.  */
  bool is_named;
  bool is_in_system_call;
  /* A hash of the place, or zero if it may be shared with other causes.  */
  uint64_t site;
};

extern void causes_clear (struct causes *causes);

/* Return the cause of the wait that starts with the sample EVENT.  CHAIN has its frames, and
   the collector their locations.  */
extern struct cause cause_of_switch (struct causes *causes,
				     const struct event *event,
				     const struct callchain *chain);

/* Return the state that the probe EVENT found.  */
extern uint32_t cause_of_probe (struct causes *causes,
				const struct event *event);

/* Return whether a probe has told of the site of CAUSE.  */
extern bool cause_is_confirmed (const struct causes *causes,
				const struct cause *cause);

/* Return the state of a wait with CAUSE, in which a probe had this FINDING and STATE; for no
   probe, FINDING is PROBE_GONE.  */
extern uint32_t cause_conclude (struct causes *causes,
				const struct cause *cause,
				enum probe_finding finding, uint32_t state);

#endif
