/* What the stages of a live run share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_STATE_H
#define RECORD_STATE_H 1

#include "perf/priority.h"
#include "perf/runqueue.h"
#include "record/target.h"
#include "store/binaries.h"
#include "util/clock.h"

/* What a run leaves to its caller.  */
struct recorder_hooks
{
  void *context;
  /* Called in the command's process, before its exec.  */
  void (*prepare_command) (void *context);
  /* TAKE_INPUT is called when either of these is readable, and once after the last
     sample.  It must answer SIGCHLD with launch_has_ended, and returns whether
     to stop.  KEY_FD may be -1.  */
  int signal_fd;
  int key_fd;
  bool (*take_input) (void *context);
  /* Called before each wait, with the time since the profile's start, or during a delay since
     that began.  */
  void (*waiting) (void *context, uint64_t elapsed_ns);
  /* Called after each batch, when recorder_fork may be.  IS_DUE says that an
     interval has ended, until a call returns true.  */
  bool (*snapshot) (void *context, bool is_due);
};

/* Only REPORT, TARGET and IS_ON are for the caller, who may set WANTS_ON if the run starts paused.  */
struct recorder
{
  struct run_report report;
  struct target target;
  bool is_on;
  bool wants_on;

  struct recorder_hooks hooks;
  /* Borrowed.  */
  struct profile *profile;
  struct binaries *binaries;
  /* NULL once sampling has stopped.  */
  struct sampler *sampler;
  /* NULL then too, and for events that are not inherited.  */
  struct unclone *unclone;
  /* NULL then too, while sampling is off, and without --wall.  */
  struct prober *prober;
  /* NULL then too.  */
  struct fetcher *fetcher;
  struct collector *collector;
  struct kallsyms *kallsyms;
  struct runqueue runqueue;
  struct priority priority;
  /* As in struct collect_options.  */
  unsigned prepared_runtimes;
  /* The profile's start; and when sampling last came on or went off.  */
  uint64_t start_time;
  uint64_t switch_time;
  /* The CPU time that the events had seen by then.  */
  uint64_t switch_cpu_ns;
  /* All records from before this time have been taken.  */
  uint64_t read_time;
};

static inline const struct spec *
recorder_lead (const struct recorder *recorder)
{
  return &recorder->report.events[recorder->report.lead].spec;
}

static inline uint64_t
recorder_elapsed (const struct recorder *recorder)
{
  return clock_ns (CLOCK_MONOTONIC) - recorder->start_time;
}

#endif
