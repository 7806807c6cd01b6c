/* Two processes that hand a byte to and fro for a second, and do nothing else.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* It prints the number of round trips.  */

#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double
seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

int
main (void)
{
  int ends[2];
  char ball = 0;
  if (socketpair (AF_UNIX, SOCK_STREAM, 0, ends) != 0)
    return 1;
  if (fork () == 0)
    {
      close (ends[0]);
      while (read (ends[1], &ball, 1) == 1 && write (ends[1], &ball, 1) == 1)
	continue;
      return 0;
    }

  long trips = 0;
  for (double end = seconds () + 1; seconds () < end; trips++)
    if (write (ends[0], &ball, 1) != 1 || read (ends[0], &ball, 1) != 1)
      return 1;
  close (ends[0]);
  wait (NULL);
  printf ("%ld\n", trips);
  return 0;
}
