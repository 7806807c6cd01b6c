/* The priority at which the rings are read.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/priority.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

/* With the weight of one thread we keep up with so many others at the usual rate.
   A lower rate gains nothing, as its rings are smaller.  */
#define THREADS_PER_WEIGHT UINT64_C (16)
#define USUAL_RATE 1000

/* Each step of the nice value adds one part in so many to the weight.  */
#define WEIGHT_STEP_PARTS 4

/* Weighing as for so many threads more, we get a CPU again in time even if a thousand
   are born before our next look.  */
#define SPARE_THREADS 50

static uint64_t
machine_threads (void)
{
  struct sysinfo system;
  return sysinfo (&system) == 0 ? system.procs : 0;
}

void
priority_begin (struct priority *priority,
		const struct sampler_request *request)
{
  int nice = getpriority (PRIO_PROCESS, 0);
  *priority = (struct priority){
    .original_nice = nice,
    .nice = nice,
    .rate = spec_rate (request->spec),
    .samples_all = request->scope == SCOPE_CPUS,
    .machine_threads = request->scope == SCOPE_COMMAND ? machine_threads () : 0
  };
  priority_adjust (priority, 0);
}

static int
nice_for (const struct priority *priority, uint64_t threads)
{
  if (priority->rate == 0)
    return PRIO_MIN;
  uint64_t due
      = threads * (priority->rate > USUAL_RATE ? priority->rate : USUAL_RATE);
  int nice = priority->original_nice;
  for (uint64_t served = THREADS_PER_WEIGHT * USUAL_RATE;
       served < due && nice > PRIO_MIN; served += served / WEIGHT_STEP_PARTS)
    nice--;
  return nice;
}

void
priority_adjust (struct priority *priority, uint64_t threads)
{
  uint64_t all = machine_threads ();
  if (priority->samples_all)
    threads = all;
  else if (all > priority->machine_threads)
    threads += all - priority->machine_threads;
  priority->machine_threads = all;

  int nice = nice_for (priority, threads + SPARE_THREADS);
  if (nice != priority->nice)
    setpriority (PRIO_PROCESS, 0, nice);
  priority->nice = nice;
}

void
priority_end (const struct priority *priority)
{
  setpriority (PRIO_PROCESS, 0, priority->original_nice);
}
