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

/* Spend SECONDS of the thread's CPU time in the calling function itself, however
   busy the machine is.  */
static inline __attribute__ ((always_inline)) void
burn (double seconds)
{
  unsigned x = 1;
  for (double end = cpu_seconds () + seconds; cpu_seconds () < end;)
    for (int i = 0; i < 200000; i++)
      {
	x = x * 1103515245U + 1;
	x ^= x >> 7;
	__asm__ volatile("" : "+r"(x));
      }
}

#endif
