/* The perf events of a run, and their rings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_SAMPLER_H
#define PERF_SAMPLER_H 1

#include <poll.h>

#include "event/order.h"
#include "perf/procfs.h"
#include "perf/spec.h"

/* The most memory that one ring gets, and all together.  */
#define SAMPLER_RING_LIMIT ((size_t) 64 << 20)
#define SAMPLER_TOTAL_LIMIT ((size_t) 512 << 20)

/* The largest copy of a stack that the kernel allows.  */
#define SAMPLER_STACK_LIMIT 65528

enum sampler_scope
{
  /* Whatever runs on any CPU.  */
  SCOPE_CPUS,
  /* One process, from its next exec on, and its descendants.  */
  SCOPE_COMMAND,
  /* All threads of some processes, and their future descendants.  */
  SCOPE_PROCESSES
};

struct sampler_request
{
  const struct spec *spec;
  enum sampler_scope scope;
  const uint32_t *pids;
  size_t pid_count;
  /* With SCOPE_CPUS, the folder of a cgroup to keep to, or -1.  */
  int cgroup;
  /* Bytes of stack to copy, a multiple of 8; zero for just the pc.  */
  uint32_t stack_size;
  bool wants_kernel_frames;
};

/* Read the members, but leave them alone.  */
struct sampler
{
  struct perf_event_attr attr;
  struct decode_layout layout;
  int cgroup;
  struct order *order;
  /* The CPU of each ring, and what to poll to learn that it is filling.  */
  struct id_list cpus;
  VECTOR (struct pollfd) polls;
  VECTOR (void *) rings;
  size_t ring_size;
  /* Whether the rings are smaller than we wanted, for lack of locked memory.  */
  bool was_shrunk;
  /* The events that sample, and those that only stand by.  */
  VECTOR (int) events;
  VECTOR (int) helpers;
};

/* Start sampling as REQUEST says.  Release the result with sampler_end, which
   accepts NULL.  */
extern struct sampler *sampler_begin (const struct sampler_request *request,
				      struct failure *why);
extern void sampler_end (struct sampler *sampler);

/* Stop sampling.  What is in the rings stays there.  */
extern void sampler_stop (struct sampler *sampler);

struct sampler_totals
{
  /* For how long the events ran: for tasks, their CPU time.  */
  uint64_t running_ns;
  /* How many events happened.  */
  uint64_t count;
  /* All records that were dropped, if the kernel is new enough to say.  */
  bool knows_lost;
  uint64_t lost;
};

extern struct sampler_totals sampler_totals (const struct sampler *sampler);

/* With SCOPE_CPUS, return whether a CPU went offline within the ELAPSED_NS
   since sampler_begin.  That ends its events, even if it comes back.  */
extern bool sampler_lost_a_cpu (const struct sampler *sampler,
				uint64_t elapsed_ns);

#endif
