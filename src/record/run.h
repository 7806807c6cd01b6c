/* What a live run is to do, and the account of what it did.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_RUN_H
#define RECORD_RUN_H 1

#include "collect/account.h"
#include "perf/sampler.h"
#include "profile/profile.h"

/* The kernel can copy no deeper stack.  */
#define RUN_FRAME_LIMIT 8192

/* Strings and pids are borrowed.  */
struct run_settings
{
  /* The source: a command, processes, a cgroup, or with none the whole system.  */
  char **command;
  struct id_list pids;
  const char *cgroup;

  /* NULL or zero where not given.  */
  const char *event;
  uint64_t frequency;
  uint64_t duration_ns;
  uint64_t interval_ns;

  uint32_t max_frames;
  uint32_t stack_size;
  bool with_kernel;
  bool short_tasks;
  bool always_libdwfl;
  /* Whether any output shows names, needs pids and tids, or is gmon files.  */
  bool wants_names;
  bool wants_ids;
  bool has_gmon;
};

struct run_report
{
  struct run_settings settings;
  struct spec spec;
  /* Whether we are root, may ask debuginfod, and know how to unwind on this
     CPU.  */
  bool is_root;
  bool has_debuginfod;
  bool can_unwind;
  /* Whether kernel code is sampled, though its symbols are hidden.  */
  bool lacks_kallsyms;
  /* Descendants of the processes of -p that were there before us.  */
  size_t unsampled_children;

  /* The rest is known when the run is over.  First, what reached the profile.
     The rows of ACCOUNT are borrowed from the recorder.  */
  struct profile_run run;
  uint64_t samples;
  uint64_t weight;
  uint64_t folded_samples;
  struct account account;

  /* The CPU time of what was profiled, or zero if not known; and the part of it
     in the kernel, if KNOWS_KERNEL_TIME.  */
  uint64_t cpu_ns;
  uint64_t kernel_ns;
  bool knows_kernel_time;
  /* The part of the CPUs' busy time that a virtual machine's host took.  The
     kernel leaves it out of CPU time, but the timer that samples runs on.  */
  double stolen_share;
  /* See runqueue_estimate and runqueue_timeslice.  */
  uint64_t ready_ns;
  uint64_t timeslice_ns;
  /* How many events the kernel counted in that time, or zero if not known.  */
  uint64_t counted;
  /* The event's times, what the weights were multiplied by to make up for
     multiplexing, and how many CPUs lack the event.  */
  struct sampler_totals totals;
  double scale;
  size_t lacking_cpus;
  bool rings_were_shrunk;
  bool cpus_changed;
  uint64_t damaged_records;
  /* The signal that ended the command, or zero, and the processes that it
     left.  */
  int command_signal;
  size_t survivors;
};

/* Return whether all that runs is sampled, be it only in a cgroup.  */
static inline bool
run_is_system_wide (const struct run_settings *settings)
{
  return settings->command == NULL && settings->pids.count == 0;
}

/* Return whether the events belong to tasks, rather than to CPUs.  */
static inline bool
run_follows_tasks (const struct run_settings *settings)
{
  return !run_is_system_wide (settings) && !settings->short_tasks;
}

#endif
