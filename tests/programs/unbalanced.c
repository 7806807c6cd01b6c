/* An OpenMP loop whose threads have unequal work.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Over ten rounds, its two threads work for 0.1 and 0.3 s.  It prints their tids.  */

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
  int tids[2];
  for (int round = 0; round < 10; round++)
    {
#pragma omp parallel for schedule(static) num_threads(2)
      for (int i = 0; i < 2; i++)
	{
	  tids[i] = gettid ();
	  work (0.01 * (2 * i + 1));
	}
    }
  printf ("%d %d\n", tids[0], tids[1]);
  return 0;
}
