/* A parent that works for 0.6 s in all, between children that end at once.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <sys/wait.h>
#include <unistd.h>

#include "../programs/burn.h"

OWN_FRAME void
parent_work (double seconds)
{
  for (double end = cpu_seconds () + seconds; cpu_seconds () < end;)
    for (int i = 0; i < 20000; i++)
      __asm__ volatile("");
}

int
main (void)
{
  double spent = 0;
  while (spent < 0.6)
    {
      double start = cpu_seconds ();
      parent_work (0.001);
      spent += cpu_seconds () - start;
      if (fork () == 0)
	_exit (0);
      wait (NULL);
    }
  return 0;
}
