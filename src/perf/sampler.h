/* The perf events of a run, and their rings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_SAMPLER_H
#define PERF_SAMPLER_H 1

#include <poll.h>

#include "perf/procfs.h"
#include "perf/request.h"

/* The largest copy of a stack that the kernel allows.  */
#define SAMPLER_STACK_LIMIT 65528

/* The sources of the outputs of BPF, into the rings of samples and of switches.  */
#define SAMPLER_OUTPUT REQUEST_SPEC_LIMIT
#define SAMPLER_SWITCH_OUTPUT (REQUEST_SPEC_LIMIT + 1)

/* That of the events which follow the tasks while sampling may be off.  */
#define SAMPLER_TRACKER (REQUEST_SPEC_LIMIT + 2)

/* One of the things that are sampled.  */
struct sampler_source
{
  struct perf_event_attr attr;
  /* Whether the kernel has accepted ATTR.  */
  bool is_settled;
  /* Whether it takes the stacks of switches.  */
  bool is_of_switches;
  /* On a hybrid processor, the set of the CPUs that lack the event.  */
  struct map lacking_cpus;
};

/* The event of one thread, or of all, on one CPU.  */
struct sampler_event
{
  int fd;
  uint32_t source;
  /* Whether the CPU lacks the event, so that this only follows the tasks.  */
  bool is_side_band;
  bool has_program;
};

/* Read the members, but leave them alone.  */
struct sampler
{
  struct sampler_source sources[REQUEST_SPEC_LIMIT];
  size_t source_count;
  /* As struct decode_layout wants it.  */
  struct map ids;
  int cgroup;
  /* As in the request; borrowed.  */
  const int *programs;
  struct order *order;
  /* The CPU of each ring, and what to poll to learn that it is filling.  Any rings for the
     stacks of switches come after the others, for the same CPUs.  */
  struct id_list cpus;
  VECTOR (struct pollfd) polls;
  VECTOR (void *) rings;
  size_t ring_size;
  /* Whether the rings are smaller than we wanted, for lack of locked memory.  */
  bool was_shrunk;
  /* Whether the stacks of switches are paused, and whether their events are disabled for that.  */
  bool is_paused;
  bool is_disabled;
  /* The events that sample or that BPF writes to, and the dummy events that hold a ring or time a
     CPU.  */
  VECTOR (struct sampler_event) events;
  VECTOR (int) dummies;
  /* On a hybrid processor: from each CPU to the type of its PMU, once needed.  */
  struct map pmus;
};

/* Start sampling as REQUEST says.  Release the result with sampler_end, which
   accepts NULL.  */
extern struct sampler *sampler_begin (const struct sampler_request *request,
				      struct failure *why);
extern void sampler_end (struct sampler *sampler);

/* Sample one more process, PID, as REQUEST has it for those of SCOPE_PROCESSES.  Return zero, or the
   errno of a failure.  */
extern int sampler_add_process (struct sampler *sampler,
				const struct sampler_request *request,
				uint32_t pid, struct failure *why);

/* Switch the sampling of a request that starts off.  The stacks of switches must not be paused
   while it goes off.  */
extern void sampler_switch (struct sampler *sampler, bool is_on);

/* Stop sampling.  What is in the rings stays there.  */
extern void sampler_stop (struct sampler *sampler);

/* Have the kernel take no stacks at switches, or else take them again.  About so many THREADS
   are sampled.  */
extern void sampler_pause_stacks (struct sampler *sampler, bool is_paused,
				  size_t threads);

/* Give the events that have none yet these PROGRAMS, as in a request.  After a failure, this
   and the next set errno.  */
extern bool sampler_attach (struct sampler *sampler, const int *programs);

/* Return the descriptor, which stays the sampler's, of a new output into RING, or -1.  */
extern int sampler_add_output (struct sampler *sampler, uint32_t ring,
			       bool is_urgent);

/* Return how many records of BPF the rings of samples had no room for, if the kernel says.  */
extern uint64_t sampler_lost_fetches (const struct sampler *sampler);

static inline bool
sampler_is_ring_of_stacks (const struct sampler *sampler, uint32_t ring)
{
  return ring >= sampler->cpus.count;
}

struct sampler_totals
{
  /* For how long the events were on: for tasks, their CPU time.  Of that, the
     time on CPUs that lack the event, and the time for which the kernel gave the
     counter to other events.  */
  uint64_t enabled_ns;
  uint64_t lacking_ns;
  uint64_t multiplexed_ns;
  /* How many events happened.  */
  uint64_t count;
  /* All records that were dropped, if the kernel is new enough to say.  */
  bool knows_lost;
  uint64_t lost;
};

extern struct sampler_totals sampler_totals (const struct sampler *sampler,
					     size_t source);

/* With SCOPE_CPUS, return whether a CPU went online or offline within the
   ELAPSED_NS since sampler_begin.  The latter ends its events, even if it comes
   back.  */
extern bool sampler_cpus_changed (const struct sampler *sampler,
				  uint64_t elapsed_ns);

#endif
