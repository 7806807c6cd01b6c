/* Reading clocks in nanoseconds.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_CLOCK_H
#define UTIL_CLOCK_H 1

#include <time.h>

#include "util/system.h"

#define NS_PER_MS UINT64_C (1000000)
#define NS_PER_SECOND UINT64_C (1000000000)

static inline uint64_t
clock_ns_of (struct timespec time)
{
  return (uint64_t) time.tv_sec * NS_PER_SECOND + (uint64_t) time.tv_nsec;
}

static inline uint64_t
clock_ns (clockid_t clock)
{
  struct timespec now = { 0 };
  clock_gettime (clock, &now);
  return clock_ns_of (now);
}

static inline double
clock_seconds (uint64_t ns)
{
  return (double) ns / 1e9;
}

/* Return the nearest rate in Hz to a PERIOD in nanoseconds, or the reverse.  */
static inline uint64_t
clock_reciprocal (uint64_t period)
{
  return (NS_PER_SECOND + period / 2) / period;
}

#endif
