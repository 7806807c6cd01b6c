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

/* Stacks at switches come at a rate of our own choosing.  */
static uint64_t
rate_of (const struct sampler_request *request)
{
  uint64_t rate = 0;
  for (size_t i = 0; i < request->spec_count - request->has_switch_stacks; i++)
    if (spec_rate (request->specs[i]) == 0)
      return 0;
    else
      rate += spec_rate (request->specs[i]);
  return rate;
}

void
priority_begin (struct priority *priority,
		const struct sampler_request *request)
{
  int nice = getpriority (PRIO_PROCESS, 0);
  *priority = (struct priority){
    .original_nice = nice,
    .nice = nice,
    .lowest_nice = PRIO_MIN,
    .pid = request->pid_count != 0 ? request->pids[0] : 0,
    .rate = rate_of (request),
    .samples_all = request->scope == SCOPE_CPUS,
    .machine_threads = request->scope == SCOPE_COMMAND ? machine_threads () : 0
  };
  priority_adjust (priority, 0, false);
}

static int
nice_for (const struct priority *priority, uint64_t threads)
{
  uint64_t due = threads * MAX (priority->rate, USUAL_RATE);

  /* The unit is a thread that weighs as much as we or the program.  */
  int theirs
      = priority->pid != 0 ? getpriority (PRIO_PROCESS, priority->pid) : 0;
  int nice = MIN (theirs, priority->original_nice);
  for (uint64_t served = THREADS_PER_WEIGHT * USUAL_RATE; served < due;
       served += served / WEIGHT_STEP_PARTS)
    nice--;
  return nice;
}

/* The kernel refuses a value beyond RLIMIT_NICE, so come as near as it allows.  */
static void
set_nice (struct priority *priority, int nice)
{
  nice = MAX (nice, priority->lowest_nice);
  while (nice != priority->nice && setpriority (PRIO_PROCESS, 0, nice) != 0
	 && nice < priority->nice)
    priority->lowest_nice = ++nice;
  priority->nice = nice;
}

void
priority_adjust (struct priority *priority, uint64_t threads, bool was_late)
{
  uint64_t all = machine_threads ();
  uint64_t born = all - MIN (all, priority->machine_threads);
  priority->machine_threads = all;
  threads = priority->samples_all && all > threads ? all : threads + born;
  set_nice (priority, was_late || priority->rate == 0
			  ? PRIO_MIN
			  : nice_for (priority, threads + SPARE_THREADS));
}

void
priority_end (const struct priority *priority)
{
  setpriority (PRIO_PROCESS, 0, priority->original_nice);
}
