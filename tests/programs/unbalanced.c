/* An OpenMP loop whose threads have unequal work.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Over ten rounds, its three threads work for 0.1, 0.2 and 0.3 s.  It prints their tids.  */

#define _GNU_SOURCE 1

#include <stdio.h>
#include <unistd.h>

#include "burn.h"

OWN_FRAME void
work (double seconds)
{
  burn (seconds);
}

int
main (void)
{
  int tids[3];
  for (int round = 0; round < 10; round++)
    {
#pragma omp parallel for schedule(static) num_threads(3)
      for (int i = 0; i < 3; i++)
	{
	  tids[i] = gettid ();
	  work (0.01 * (i + 1));
	}
    }
  printf ("%d %d %d\n", tids[0], tids[1], tids[2]);
  return 0;
}
