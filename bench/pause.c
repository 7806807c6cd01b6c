/* Print the median microseconds for which a program is interrupted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: pause DEPTH.  It watches the clock for a moment, below so many calls.  Samples
   must be far more frequent than other interrupts.  */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NS_PER_SECOND 1000000000L
#define WATCH_NS (NS_PER_SECOND / 10)

/* Pauses are counted in steps of a tenth of a microsecond, from the shortest that is no
   mere reading of the clock.  */
#define STEP_NS 100
#define FIRST_STEP 15
#define STEPS 1000

static long counts[STEPS];
static long total;

static long long
now_ns (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (long long) now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void
watch (void)
{
  for (long long last = now_ns (), end = last + WATCH_NS; last < end;)
    {
      long long now = now_ns ();
      long long step = (now - last) / STEP_NS;
      if (step >= FIRST_STEP && step < STEPS)
	{
	  counts[step]++;
	  total++;
	}
      last = now;
    }
}

static __attribute__ ((noinline)) void
descend (long depth)
{
  volatile char frame[200];
  frame[0] = 0;
  if (depth > 0)
    descend (depth - 1);
  else
    watch ();
  frame[1] = frame[0];
}

int
main (int argc, char **argv)
{
  descend (argc == 2 ? strtol (argv[1], NULL, 10) : 0);
  int step = 0;
  for (long seen = 0; (seen += counts[step]) < total / 2;)
    step++;
  printf ("%.1f\n", step * STEP_NS / 1e3);
  return 0;
}
