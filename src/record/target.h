/* What is being profiled, and when it has ended.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_TARGET_H
#define RECORD_TARGET_H 1

#include <poll.h>

#include "perf/launch.h"
#include "record/run.h"

/* Set SETTINGS, which is borrowed, and CGROUP to -1, and leave the rest
   zero.  */
struct target
{
  const struct run_settings *settings;
  /* The folder of --cgroup, or -1.  */
  int cgroup;
  struct launch launch;
  /* The command's process, those of -p, or none for the whole system.  */
  struct id_list pids;
  /* Those of -p, and then the descendants that they had before we came.  */
  struct id_list family;
  /* A pidfd for each of -p's, or -1 on a kernel that has none.  */
  VECTOR (int) pidfds;
  struct cpu_time start_time;
};

/* Get ready to watch TARGET.  A command is left waiting for launch_release, and
   will call PREPARE.  Either way, release TARGET with target_end.  */
extern bool target_begin (struct target *target, void (*prepare) (void),
			  struct failure *why);
extern void target_end (struct target *target);

/* Sampling has started: count CPU time from now, and fill FAMILY.  A command's
   time counts from its birth.  */
extern void target_start (struct target *target);

/* Return whether all its processes have ended; a command has once
   launch_has_ended has said so.  POLLS waited for input on PIDFDS, and is taken
   off those that have.  */
extern bool target_is_over (const struct target *target, struct pollfd *polls);

/* Set *TIME to the CPU time used since the start, if that can be known.  */
extern bool target_cpu_time (const struct target *target,
			     struct cpu_time *time);

#endif
