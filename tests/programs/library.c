/* Spends its time in the C library: in main, in a thread and in a signal handler.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "burn.h"

#define COUNT 500

static int
compare (const void *a, const void *b)
{
  return *(const int *) a - *(const int *) b;
}

/* In musl, %g has an array of which it touches only the ends.  Copies of the stack stop
   there until the profiler has read a first batch, so the work lasts for many.  */
OWN_FRAME void
work (void)
{
  int keys[COUNT];
  for (double end = cpu_seconds () + 0.6; cpu_seconds () < end;)
    {
      for (int i = 0; i < COUNT; i++)
	{
	  char *text = malloc (64 + i);
	  keys[i] = snprintf (text, 64, "%d %g", i, i / 7.0) * (i % 13);
	  free (text);
	}
      qsort (keys, COUNT, sizeof *keys, compare);
    }
}

OWN_FRAME void
handler (int number)
{
  work ();
  __asm__ volatile("" : : "r"(number));
}

OWN_FRAME void *
thread (void *argument)
{
  work ();
  return argument;
}

int
main (void)
{
  pthread_t other;
  work ();
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = handler }, NULL);
  raise (SIGUSR1);
  return pthread_create (&other, NULL, thread, NULL) != 0
	 || pthread_join (other, NULL) != 0;
}
