/* Phases at known times.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Seconds from its start, which it prints:

     0     start_up
     0.3   steady, but for 50 ms of spike from 0.5
     0.8   nap, while the thread "helper" runs assist
     1.1   copy, which is nearly all in the kernel
     1.3   wind_down, until 1.5

   Each is timed by the clock on the wall, so that a busy machine does not move them.  */

#define _GNU_SOURCE 1
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static struct timespec start;

static struct timespec
time_at (long ms)
{
  long long ns = start.tv_nsec + ms * 1000000LL;
  return (struct timespec){ start.tv_sec + ns / 1000000000, ns % 1000000000 };
}

static int
is_before (long ms)
{
  struct timespec now;
  struct timespec end = time_at (ms);
  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec != end.tv_sec ? now.tv_sec < end.tv_sec
				  : now.tv_nsec < end.tv_nsec;
}

#define PHASE(name)                                 \
 __attribute__ ((noipa)) static void name (long ms) \
 {                                                  \
  while (is_before (ms))                            \
   for (int i = 0; i < 50000; i++)                  \
    __asm__ volatile("");                           \
 }

PHASE (start_up)
PHASE (steady)
PHASE (spike)
PHASE (assist)
PHASE (wind_down)

__attribute__ ((noipa)) static void
nap (long ms)
{
  struct timespec end = time_at (ms);
  clock_nanosleep (CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

__attribute__ ((noipa)) static void
copy (long ms)
{
  static char bytes[1 << 18];
  int fd = open ("/dev/urandom", O_RDONLY);
  while (is_before (ms) && read (fd, bytes, sizeof bytes) > 0)
    ;
}

static void *
help (void *unused)
{
  pthread_setname_np (pthread_self (), "helper");
  nap (800);
  assist (1100);
  nap (1490);
  return unused;
}

int
main (void)
{
  pthread_t helper;
  struct timespec date;
  clock_gettime (CLOCK_REALTIME, &date);
  clock_gettime (CLOCK_MONOTONIC, &start);
  fprintf (stderr, "phases start at %lld%09ld\n", (long long) date.tv_sec,
	   date.tv_nsec);
  pthread_create (&helper, NULL, help, NULL);
  start_up (300);
  steady (500);
  spike (550);
  steady (800);
  nap (1100);
  copy (1300);
  wind_down (1500);
  return pthread_join (helper, NULL);
}
