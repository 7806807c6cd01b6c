/* Estimating how long the profiled threads wait for a CPU.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_RUNQUEUE_H
#define PERF_RUNQUEUE_H 1

#include "perf/procfs.h"

struct runqueue_reading
{
  struct schedstat last;
  uint64_t ready_ns;
};

/* The thread to look at next, if any, and the sum of all changes that were seen.  */
struct runqueue_watch
{
  uint32_t tid;
  /* Unless zero, the thread whose file FD is.  */
  uint32_t open_tid;
  int fd;
  uint64_t look_time;
  struct schedstat seen;
};

/* The kernel keeps that time for each thread, and drops it when the thread ends.
   So now and then we look at the one that was sampled last, to stand for all.  The
   first thread is watched apart, as a parent may wait much and seldom be sampled.
   All zeros is a watcher that has seen nothing; release it with runqueue_clear.  */
struct runqueue
{
  /* Set by the caller: the tid of FIRST, and whether all threads were born during
     the run.  */
  struct runqueue_watch first;
  bool threads_are_new;

  struct runqueue_watch others;
  /* What was last read of each thread, and from its tid to the index of
     that.  */
  struct map tids;
  VECTOR (struct runqueue_reading) readings;
  /* The longest that one thread is known to have run and waited.  */
  uint64_t longest_ns;

  /* The stretch of time that the last sample fell in, how many did, and from such
     a number to how many earlier stretches had it.  */
  uint64_t window;
  uint64_t window_samples;
  struct map windows;
  uint64_t samples;
  uint64_t first_samples;
};

/* Take note of a sample of thread TID at TIME.  */
extern void runqueue_sample (struct runqueue *runqueue, uint32_t tid,
			     uint64_t time);

/* Look at both threads, unless the last look was shortly before NOW.  */
extern void runqueue_look (struct runqueue *runqueue, uint64_t now);

/* Return about for how long at least one thread ran or was ready to, given that
   all together were on a CPU for RUNNING_NS.  */
extern uint64_t runqueue_estimate (const struct runqueue *runqueue,
				   uint64_t running_ns);

/* Return the mean nanoseconds for which a thread kept its CPU, or zero if no
   switch was seen.  */
extern uint64_t runqueue_timeslice (const struct runqueue *runqueue);

extern void runqueue_clear (struct runqueue *runqueue);

#endif
