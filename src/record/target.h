/* What is being profiled, and when it has ended.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_TARGET_H
#define RECORD_TARGET_H 1

#include <poll.h>

#include "cli/options.h"
#include "perf/launch.h"

struct target
{
  /* The command's process, those of -p, or none for the whole system.  */
  struct id_list pids;
  /* The folder of --cgroup, or -1.  */
  int cgroup;
  bool is_command;
  struct launch launch;

  /* The first is for signals; then one for each of -p's processes that is still
     there, with no descriptor on a kernel that lacks pidfd_open.  */
  VECTOR (struct pollfd) polls;
  struct id_list watched;
  /* Whether a signal has asked us, or a command, to stop.  */
  bool was_signalled;
  /* Whether one has asked for the outputs.  The caller clears this.  */
  bool wants_snapshot;
  struct cpu_time start_time;
};

/* Get ready to watch what OPTIONS name; a command is left waiting for
   launch_release.  Either way, release TARGET with target_end.  */
extern bool target_begin (struct target *target, const struct options *options,
			  struct failure *why);
extern void target_end (struct target *target);

/* Say which descendants of the processes of -p will not be sampled, and return
   their number.  */
extern size_t target_warn_of_children (const struct target *target);

/* Act on what poll has put in TARGET's POLLS.  Return whether the run is over.  */
extern bool target_is_over (struct target *target);

/* Sampling is over: let a further signal end us, until target_wait.  */
extern void target_start_writing (struct target *target);

/* Wait for a command to end, passing signals on.  */
extern void target_wait (struct target *target);

/* Count CPU time from now, as sampling starts.  A command's counts from its
   birth.  */
extern void target_start_clock (struct target *target, bool with_children);

/* Set *TIME to the CPU time used since then, if that can be known.  */
extern bool target_cpu_time (const struct target *target, bool with_children,
			     struct cpu_time *time);

#endif
