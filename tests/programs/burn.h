/* Spending a known amount of CPU time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TESTS_PROGRAMS_BURN_H
#define TESTS_PROGRAMS_BURN_H 1

#include <time.h>

#define OWN_FRAME __attribute__ ((noinline))

static inline __attribute__ ((always_inline)) double
cpu_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

/* The host of a virtual machine may stop it for 25 ms and report no steal.  The
   thread's clock then runs on, though neither the loop nor the sampling timer does.
   So a round counts for at most this many seconds more than the shortest.  */
#ifndef ROUND_SLACK
# define ROUND_SLACK 1e-3
#endif

/* Spend SECONDS of the thread's CPU time in the calling function itself, however
   busy the machine is.  */
static inline __attribute__ ((always_inline)) void
burn (double seconds)
{
  unsigned x = 1;
  double shortest = seconds;
  for (double before = cpu_seconds (); seconds > 0;)
    {
      for (int i = 0; i < 200000; i++)
	{
	  x = x * 1103515245U + 1;
	  x ^= x >> 7;
	  __asm__ volatile("" : "+r"(x));
	}
      double took = cpu_seconds () - before;
      before += took;
      shortest = took < shortest ? took : shortest;
      seconds -= took < shortest + ROUND_SLACK ? took : shortest + ROUND_SLACK;
    }
}

#endif
