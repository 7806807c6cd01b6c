/* Following each thread on and off the CPUs, for --wall.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_TIMELINE_H
#define COLLECT_TIMELINE_H 1

#include "collect/cause.h"
#include "collect/ledger.h"
#include "collect/sample.h"

enum timeline_phase
{
  /* Until its first switch, and after records were lost.  */
  PHASE_UNKNOWN,
  PHASE_RUNNING,
  /* Off the CPU, since it went to sleep or since it was preempted or born.  */
  PHASE_BLOCKED,
  PHASE_QUEUED
};

/* The life of one thread.  Every moment of it is paid to the metric wall once.  */
struct timeline
{
  struct thread *thread;
  /* When its phase began, and the ring that told.  */
  uint64_t since;
  uint32_t ring;
  enum timeline_phase phase;

  /* The stack of the wait, which is PROFILE_NONE if not known; and if HAS_CAUSE, what it tells
     for being taken at the switch.  */
  struct cause cause;
  struct sampled_stack stack;
  /* The state that a probe of the wait found, and that probe, unless its END_TIME is zero.  */
  uint32_t probed_state;
  struct event_probe probe;

  /* Its time on a CPU before this phase, and how much of all that samples stand for.  */
  uint64_t ran_ns;
  uint64_t sampled_ns;

  struct ledger ledger;
  /* If KNOWS_QUEUED, the scheduler's sum of its time in queues, as far as we have accounted for it.  */
  uint64_t queued_ns;

  /* Its places in the lists below, and since when it is in the second, or zero.  */
  TAILQ_ENTRY (timeline) unprobed;
  TAILQ_ENTRY (timeline) unsettled;
  uint64_t unsettled_since;
  bool is_unprobed;

  bool has_run;
  bool has_cause;
  bool knows_queued;
  bool has_lost_samples;
  /* Whether the last probe was refused its stack.  */
  bool is_denied;
};

struct timeline_options
{
  /* The source whose samples are of CPU time, and whether it samples the kernel.  */
  uint32_t clock;
  bool sees_kernel;
  bool with_kernel;
  bool has_switch_stacks;
  uint32_t wait_metric;
  uint32_t wall_metric;
  /* When the events were all on.  */
  uint64_t start_time;
  /* Our own process, which is not followed.  */
  uint32_t own_pid;
  /* Whether the user named the processes, so that one in which nothing ran is hung rather than
     idle.  */
  bool has_named_processes;
};

struct timelines
{
  struct collector *collector;
  struct timeline_options options;
  struct ledger_books books;
  struct causes causes;
  uint32_t blocked_state;
  uint32_t queued_state;
  /* The time of the latest event, and of the latest in each ring.  */
  uint64_t now;
  struct map ring_times;

  /* Set by the caller: when the run ends, if that is known; and whether nobody was there to
     probe the waits that are being told of.  */
  uint64_t end_time;
  bool is_blind;

  /* For the caller to serve, oldest first: the threads that want an EVENT_PROBE, and those that
     want an EVENT_SCHEDSTAT.  */
  TAILQ_HEAD (, timeline) unprobed;
  TAILQ_HEAD (, timeline) unsettled;
  /* How many threads there have been, and the sum of the short waits that only frequent probes
     can tell of.  */
  uint64_t births;
  uint64_t short_ns;
  /* When a wait of less than about a tenth of a second last ended.  */
  uint64_t brief_time;
};

/* Return timelines for COLLECTOR, which is borrowed.  Release them with timelines_end, which
   accepts NULL, once the threads are gone.  */
extern struct timelines *
timelines_begin (struct collector *collector,
		 const struct timeline_options *options);
extern void timelines_end (struct timelines *timelines);

/* Take an EVENT of THREAD, which is alive: one that only --wall has, or a sample that no metric
   counts; or else a sample that one does, which has this STACK.  */
extern void timeline_take (struct timelines *timelines, struct thread *thread,
			   const struct event *event);
extern void timeline_take_sample (struct timelines *timelines,
				  struct thread *thread,
				  const struct event *event,
				  struct sampled_stack stack);

/* Take an EVENT before and after the tracker applies it, and an EVENT_LOST.  */
extern void timelines_before_change (struct timelines *timelines,
				     const struct event *event);
extern void timelines_after_change (struct timelines *timelines,
				    const struct event *event);
extern void timelines_take_loss (struct timelines *timelines,
				 const struct event *event);

/* Pay all that TIMELINE has until TIME, and free it.  */
extern void timeline_end (struct timelines *timelines,
			  struct timeline *timeline, uint64_t time);

/* Return whether TIMELINE, which is unprobed, should be probed at NOW.  */
extern bool timeline_wants_probe (const struct timelines *timelines,
				  const struct timeline *timeline,
				  uint64_t now);

#endif
