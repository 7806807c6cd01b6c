/* From events to a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_COLLECT_H
#define COLLECT_COLLECT_H 1

#include "binary/kernel/kallsyms.h"
#include "collect/account.h"
#include "profile/profile.h"
#include "unwind/unwind.h"

struct collect_options
{
  /* Callers to unwind.  */
  uint32_t max_frames;
  bool always_libdwfl;
  /* Whether samples in the kernel get its frames.  */
  bool with_kernel;
  /* Whether any output shows names, and whether any needs pids and tids.  */
  bool wants_names;
  bool wants_ids;
  /* Whether to drop the events of all but known processes and their children.  */
  bool only_known;
  /* How many processes the account lists singly.  */
  size_t row_limit;

  /* Give SINK the name and mappings that thread TID of PID has now, and return
     whether it is still there.  NULL if there is no asking.  */
  bool (*reread) (uint32_t pid, uint32_t tid, const struct event_sink *sink);
  bool (*is_alive) (uint32_t tid);
};

struct collector
{
  struct collect_options options;
  /* Borrowed.  KALLSYMS may be NULL.  */
  struct profile *profile;
  struct kallsyms *kallsyms;
  /* With ONLY_KNOWN, a process to take in when it calls exec.  */
  uint32_t awaited_pid;
  /* Set by the caller: the modes that are unwanted though the PMU samples them.  */
  bool drops_user;
  bool drops_kernel;
  /* Set by the caller: the time of the newest event that is waiting.  */
  uint64_t newest_time;

  struct account account;
  /* Counts the events that change processes.  */
  uint64_t changes;
  /* Counts the frames in code without a file.  */
  uint64_t jit_frames;

  struct tracker *tracker;
  struct unwinder *unwinder;
  struct frame *frames;
  uint32_t *locations;
  /* For each ring: when it was throttled, and whether it was full.  */
  struct map throttled;
  struct map full_rings;
  uint64_t losses_swept;
  uint64_t sweep_time;
};

/* Return a collector that adds to PROFILE, whose event has been set, and finds
   files through BINARIES.  Release it with collect_end, which accepts NULL.  */
extern struct collector *collect_begin (const struct collect_options *options,
					struct profile *profile,
					struct binaries *binaries);
extern void collect_end (struct collector *collector);

/* Return the sink that feeds COLLECTOR.  Events must come in order of time.  */
extern struct event_sink collect_sink (struct collector *collector);

/* Complete the profile and the account.  No more events may come.  */
extern void collect_finish (struct collector *collector);

#endif
