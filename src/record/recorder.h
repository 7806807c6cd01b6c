/* A live run: from opening the events to the last sample.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H 1

#include "cli/snapshot.h"
#include "collect/collect.h"
#include "perf/priority.h"
#include "perf/runqueue.h"
#include "perf/sampler.h"
#include "perf/unclone.h"
#include "record/target.h"

struct session
{
  /* Borrowed.  */
  const struct options *options;
  struct profile *profile;
  struct binaries *binaries;

  struct spec spec;
  struct target target;
  /* NULL once sampling has stopped.  */
  struct sampler *sampler;
  /* NULL then too, and for events that are not inherited.  */
  struct broods *broods;
  struct runqueue runqueue;
  struct kallsyms *kallsyms;
  struct collector *collector;
  struct snapshot snapshot;
  uint64_t start_time;
  struct priority priority;
  /* Descendants of the processes of -p that were there before us.  */
  size_t unsampled_children;

  /* The rest is set by session_run.  The CPU time of what was profiled, or zero
     if not known; and the part of it in the kernel, if KNOWS_KERNEL_TIME.  */
  uint64_t cpu_ns;
  uint64_t kernel_ns;
  bool knows_kernel_time;
  /* The part of the CPUs' busy time that a virtual machine's host took.  The
     kernel leaves it out of CPU time, but the timer that samples runs on.  */
  double stolen_share;
  /* How many events the kernel counted in it, or zero if not known.  */
  uint64_t counted;
  /* The event's times, what the weights were multiplied by to make up for
     multiplexing, and how many CPUs lack the event.  */
  struct sampler_totals totals;
  double scale;
  size_t lacking_cpus;
  /* Whether records may have been lost that the kernel is too old to count.  */
  bool lost_is_uncertain;
  bool rings_were_shrunk;
  bool cpus_changed;
  uint64_t damaged_records;
  /* Processes that the command left running.  */
  size_t survivors;
};

/* Open the events that the options of RESULTS ask for, to fill its profile.  A
   command does not start yet.  Either way, release SESSION with session_end.  */
extern bool session_begin (struct session *session, struct results *results,
			   struct failure *why);
extern void session_end (struct session *session);

/* Start any command and collect until the run is over.  Only the start can fail.  */
extern bool session_run (struct session *session, struct failure *why);

#endif
