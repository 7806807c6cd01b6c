/* Starting the command to be profiled.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_LAUNCH_H
#define PERF_LAUNCH_H 1

#include "perf/procfs.h"
#include "util/failure.h"

struct launch
{
  /* Zero before the child exists and after it has been waited for.  */
  pid_t pid;
  const char *name;
  /* The socket on which it waits to go and reports a failed exec.  */
  int channel;
  /* Once it has ended: its status as a shell gives it, the signal that killed
     it or zero, and the CPU time of it and of the children that it waited for.  */
  int status;
  int signal;
  struct cpu_time time;
};

/* Make a child that will run ARGUMENTS when it is released.  It first calls
   PREPARE with CONTEXT, to undo what we have changed in the state that it inherits.  */
extern bool launch_begin (struct launch *launch, char *const *arguments,
			  void (*prepare) (void *), void *context,
			  struct failure *why);

/* Let the child go, and return whether its exec worked.  If not, it has been
   waited for, and the status is 126 or 127.  */
extern bool launch_release (struct launch *launch, struct failure *why);

/* End a child that has not been released.  */
extern void launch_cancel (struct launch *launch);

/* Send SIGTERM to the child, which is running, and to its descendants.  */
extern void launch_terminate (const struct launch *launch);

/* Return whether the child has ended, without waiting for that.  */
extern bool launch_has_ended (struct launch *launch);

#endif
