/* Preloaded, this plays a scheduler that charges a command for time that no
   timer saw.  It prints how many context switches the command made.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t
wait4 (pid_t pid, int *stat_loc, int options, struct rusage *usage)
{
  pid_t ended = (pid_t) syscall (SYS_wait4, pid, stat_loc, options, usage);
  if (ended > 0 && usage != NULL)
    {
      usage->ru_stime.tv_usec += 300000;
      dprintf (STDERR_FILENO, "switches: %ld\n",
	       usage->ru_nvcsw + usage->ru_nivcsw);
    }
  return ended;
}
