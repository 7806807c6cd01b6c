/* What is known of each thread's life, for --wall.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_TIMELINE_STATE_H
#define COLLECT_TIMELINE_STATE_H 1

#include "collect/cause.h"
#include "collect/ledger.h"
#include "collect/sample.h"
#include "collect/timesheet.h"

enum timeline_phase
{
  /* Until its first switch, and after records were lost.  */
  PHASE_UNKNOWN,
  PHASE_RUNNING,
  /* Off the CPU, since it went to sleep or since it was preempted or born.  */
  PHASE_BLOCKED,
  PHASE_QUEUED
};

/* Threads that want an EVENT_PROBE, and those that were asleep at the last one or needed none.  */
enum timeline_list
{
  LIST_UNPROBED,
  LIST_ASLEEP,
  LIST_NONE
};

/* The life of one thread.  Every moment of it is paid to the metric wall once.  */
struct timeline
{
  struct thread *thread;
  /* When its phase began, and the ring that told.  */
  uint64_t since;
  uint32_t ring;
  enum timeline_phase phase;

  /* If HAS_CAUSE, the stack at the switch that began the wait, and what that tells.  */
  struct cause cause;
  struct sampled_stack stack;
  /* A probe of the wait, unless its END_TIME is zero; the state that it found; and its stack, which
     may be PROFILE_NONE.  */
  struct sampled_stack probed_stack;
  uint32_t probed_state;
  enum timeline_list list;
  struct event_probe probe;
  /* When a probe found that it had been woken, or zero.  */
  uint64_t woken_time;

  /* Its time on a CPU before this phase, and how much of all that samples stand for.  */
  uint64_t ran_ns;
  uint64_t sampled_ns;
  /* If the profile has times: when it ran since its last sample, and when without samples, which
     makes up PLACED_NS.  */
  struct timesheet recent_runs;
  struct series unsampled_runs;
  uint64_t placed_ns;

  struct ledger ledger;
  /* Its wait through each spell of sampling in which it never ran.  */
  VECTOR (struct wait) held;
  /* If KNOWS_QUEUED, the scheduler's sum of its time in queues, as far as we have accounted for it.  */
  uint64_t queued_ns;

  /* Its places in LIST and among the unsettled, and since when it is one of those, or zero.  */
  TAILQ_ENTRY (timeline) link;
  TAILQ_ENTRY (timeline) unsettled;
  uint64_t unsettled_since;

  bool has_run;
  bool has_cause;
  bool knows_queued;
  bool has_lost_samples;
  /* Whether it has waited, and not as an idle thread does.  */
  bool has_waited;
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

  /* Set by the caller: when the run or its spell ends, if that is known; whether nobody was there to probe
     the waits that are being told of; and whether that was for being held up, not by choice.  */
  uint64_t end_time;
  bool is_blind;
  bool is_late;

  /* For the caller to serve, oldest first.  The unsettled want an EVENT_SCHEDSTAT.  */
  TAILQ_HEAD (, timeline) lists[LIST_NONE];
  TAILQ_HEAD (, timeline) unsettled;
  /* How many threads there have been since sampling came on, and the sum of the short waits that only frequent probes
     can tell of.  */
  uint64_t births;
  uint64_t short_ns;
  /* When a wait of less than about a tenth of a second last ended.  */
  uint64_t brief_time;
};

#endif
