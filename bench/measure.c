/* Run a command and record what it cost.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: measure FILE COMMAND [ARGUMENT...]

   Appends to FILE the wall and CPU milliseconds of the command with all the
   children that it waited for, and the peak resident KiB of its first process
   alone, which only that process's last moment can tell.  */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double
now_ms (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static double
cpu_ms (int who)
{
  struct rusage usage;
  getrusage (who, &usage);
  return (double) (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3
	 + (double) (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static long
peak_kib (pid_t pid)
{
  char line[256];
  long peak = 0;
  snprintf (line, sizeof line, "/proc/%d/status", pid);
  FILE *status = fopen (line, "r");
  while (status != NULL && fgets (line, sizeof line, status) != NULL)
    if (strncmp (line, "VmHWM:", 6) == 0)
      peak = strtol (line + 6, NULL, 10);
  if (status != NULL)
    fclose (status);
  return peak;
}

int
main (int argc, char **argv)
{
  int gate[2];
  if (argc < 3 || pipe (gate) != 0)
    return 2;
  double start = now_ms ();
  pid_t pid = fork ();
  if (pid == 0)
    {
      char nothing;
      close (gate[1]);
      if (read (gate[0], &nothing, 1) == 0)
	execvp (argv[2], argv + 2);
      perror (argv[2]);
      _exit (127);
    }
  ptrace (PTRACE_SEIZE, pid, NULL, (long) PTRACE_O_TRACEEXIT);
  close (gate[1]);

  int status = 0;
  long peak = 0;
  while (waitpid (pid, &status, 0) == pid && WIFSTOPPED (status))
    {
      if (status >> 16 == PTRACE_EVENT_EXIT)
	peak = peak_kib (pid);
      ptrace (PTRACE_CONT, pid, NULL,
	      (long) (status >> 16 == 0 ? WSTOPSIG (status) : 0));
    }

  /* Our own time counts too, so that an outer measure can take it all off.  */
  double wall = now_ms () - start;
  FILE *out = fopen (argv[1], "a");
  if (out == NULL
      || fprintf (out, "%.3f %.3f %ld\n", wall,
		  cpu_ms (RUSAGE_CHILDREN) + cpu_ms (RUSAGE_SELF), peak)
	     < 0
      || fclose (out) != 0)
    return 2;
  return WIFEXITED (status) ? WEXITSTATUS (status) : 1;
}
