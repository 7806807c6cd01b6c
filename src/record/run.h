/* What a live run is to do, and the account of what it did.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_RUN_H
#define RECORD_RUN_H 1

#include "bpf/obstacle.h"
#include "collect/account.h"
#include "perf/sampler.h"
#include "profile/profile.h"

/* With more, one thread could keep us from reading the rings.  */
#define RUN_FRAME_LIMIT 8192

/* The most events that the user may name.  --wall may add a clock.  */
#define RUN_EVENT_LIMIT 8

/* The most bytes of a stack that BPF may be asked to copy.  */
#define RUN_STACK_LIMIT ((uint32_t) 8 << 20)

enum run_bpf
{
  RUN_BPF_AUTO,
  RUN_BPF_ON,
  RUN_BPF_OFF
};

/* Strings and pids are borrowed.  */
struct run_settings
{
  /* The source: a command, processes, a cgroup, or with none the whole system.  */
  char **command;
  struct id_list pids;
  const char *cgroup;
  bool with_children;

  const char *events[RUN_EVENT_LIMIT];
  size_t event_count;
  bool with_wall;
  /* Zero where not given.  */
  uint64_t frequency;
  uint64_t duration_ns;
  uint64_t interval_ns;
  uint64_t delay_ns;
  bool starts_paused;

  uint32_t max_frames;
  uint32_t stack_size;
  /* Zero if BPF is to copy no stacks.  */
  uint32_t stack_limit;
  enum run_bpf bpf;
  bool prepares_jit;
  bool with_kernel;
  bool short_tasks;
  bool always_libdwfl;
  bool skips_user_chain;
  /* Whether any output shows names, needs pids and tids or times, or is gmon files.  */
  bool wants_names;
  bool wants_ids;
  bool wants_times;
  bool has_gmon;
};

/* One of the events of a run.  Its metric has the same index.  */
struct run_event
{
  struct spec spec;
  /* The rest is known when the run is over.  The samples that we read, and what reached the
     profile.  */
  uint64_t received;
  uint64_t samples;
  uint64_t weight;
  /* How many events the kernel counted in that time, or zero if not known.  */
  uint64_t counted;
  /* The event's times, what the weights were multiplied by to make up for
     multiplexing, and how many CPUs lack the event.  */
  struct sampler_totals totals;
  double scale;
  size_t lacking_cpus;
};

struct run_report
{
  struct run_settings settings;
  struct run_event events[RUN_EVENT_LIMIT + 1];
  size_t event_count;
  /* The one that counts CPU time, or else the first.  */
  size_t lead;
  /* For --wall: whether stacks are taken at switches, and the
     sysctl kernel.yama.ptrace_scope.  */
  bool has_switch_stacks;

  long ptrace_scope;
  /* Whether we are root, may ask debuginfod, and know how to unwind on this
     CPU.  */
  bool is_root;
  bool has_debuginfod;
  bool can_unwind;
  /* Whether kernel code is sampled, though its symbols are hidden.  */
  bool lacks_kallsyms;
  /* Descendants of the processes of -p that were there before us, and are not sampled.  */
  size_t unsampled_children;

  /* The rest is known when the run is over.  First, what reached the profile.
     The rows of ACCOUNT are borrowed from the recorder.  */
  struct profile_run run;
  uint64_t folded_samples;
  /* How often sampling came on.  The duration of RUN is just that of those spells.  */
  uint64_t spells;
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

  enum bpf_obstacle obstacle;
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

/* Return whether sampling is off at first.  */
static inline bool
run_starts_off (const struct run_settings *settings)
{
  return settings->delay_ns != 0 || settings->starts_paused;
}

/* Return whether the events belong to tasks, rather than to CPUs.  */
static inline bool
run_follows_tasks (const struct run_settings *settings)
{
  return !run_is_system_wide (settings) && !settings->short_tasks;
}

#endif
