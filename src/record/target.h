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
  /* The command's process, those of -p, or none for the whole system.  Any after
     the first NAMED_COUNT of -p are those of --children.  */
  struct id_list pids;
  size_t named_count;
  /* Those of -p, and then the descendants that they had before we came; and how many of these are not
     sampled.  */
  struct id_list family;
  size_t unsampled_count;
  /* A pidfd for each of PIDS but a command's, or -1 on a kernel that has none.  */
  VECTOR (int) pidfds;
  struct cpu_time start_time;
};

/* Get ready to watch TARGET.  A command is left waiting for launch_release, and
   will call PREPARE with CONTEXT.  Either way, release TARGET with target_end.  */
extern bool target_begin (struct target *target, void (*prepare) (void *),
			  void *context, struct failure *why);
extern void target_end (struct target *target);

/* SAMPLER has been opened for REQUEST: fill FAMILY, add any that --children asks for, and count CPU
   time from now.  A command's time counts from its birth.  */
extern bool target_start (struct target *target, struct sampler *sampler,
			  struct sampler_request *request,
			  struct failure *why);

/* Return whether all its processes have ended; a command has once
   launch_has_ended has said so.  POLLS waited for input on PIDFDS, and is taken
   off those that have.  */
extern bool target_is_over (const struct target *target, struct pollfd *polls);

/* Set *TIME to the CPU time used since the start, if that can be known.  */
extern bool target_cpu_time (const struct target *target,
			     struct cpu_time *time);

#endif
