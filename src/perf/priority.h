/* The priority at which the rings are read.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_PRIORITY_H
#define PERF_PRIORITY_H 1

#include "perf/request.h"

/* Among a thousand busy threads we would hardly get to read the rings.  But the
   scheduler divides the share of a session or cgroup by weight, so whatever we
   weigh beyond our need slows a program that has rivals for its CPU.  */
struct priority
{
  int original_nice;
  int nice;
  int lowest_nice;
  /* The first process that is sampled, or zero.  */
  uint32_t pid;
  /* Samples in a second of a thread, or zero if not known.  */
  uint64_t rate;
  bool samples_all;
  /* How many threads on the machine have been accounted for.  */
  uint64_t machine_threads;
};

/* Start to weigh enough for REQUEST, if we may.  */
extern void priority_begin (struct priority *priority,
			    const struct sampler_request *request);

/* Weigh enough for the THREADS that are known to be sampled, and for all that were
   born on the machine since the last call, whose records may still be unread.  If
   WAS_LATE, that has failed to keep a ring from filling, so weigh all we may.  */
extern void priority_adjust (struct priority *priority, uint64_t threads,
			     bool was_late);

/* Go back to the priority that we were started with.  */
extern void priority_end (const struct priority *priority);

#endif
