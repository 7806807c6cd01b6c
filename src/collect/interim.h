/* Bringing a profile up to date in the middle of its run, for a live view.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_INTERIM_H
#define COLLECT_INTERIM_H 1

#include "collect/state.h"

/* Add what the threads have done until the clock's TIME, before which no more events will come.  */
extern void interim_catch_up (struct collector *collector, uint64_t time);

/* Right after that: forget the totals, and the stacks that are not in the profile's window.  */
extern void interim_forget (struct collector *collector);

/* Give NAMES, which has the profile's objects and locations, the names that JIT code has so far.  */
extern void interim_name_jit (struct collector *collector,
			      struct profile *names);

#endif
