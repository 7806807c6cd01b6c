/* What a run samples, and where.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_REQUEST_H
#define PERF_REQUEST_H 1

#include "perf/spec.h"

/* The most events in one run.  */
#define REQUEST_SPEC_LIMIT 10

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
  /* The first also tells of processes and their mappings.  */
  const struct spec *specs[REQUEST_SPEC_LIMIT];
  size_t spec_count;
  enum sampler_scope scope;
  const uint32_t *pids;
  size_t pid_count;
  /* With SCOPE_CPUS, the folder of a cgroup to keep to, or -1.  */
  int cgroup;
  /* Bytes of stack to copy, a multiple of 8; zero for just the pc.  */
  uint32_t stack_size;
  /* The most that BPF may copy, if it MAY_FETCH; and unless NULL, the PROGRAMS that
     the events are to have from the start: that of samples, and that of switches.  */
  uint32_t stack_limit;
  bool may_fetch;
  const int *programs;
  /* The most callers that are wanted.  */
  uint32_t max_frames;
  /* Whether the kernel is not to follow the frame pointers of user code.  */
  bool skips_user_chain;
  /* Whether to have a record of each context switch; and whether the last of SPECS takes
     their stacks, into rings of its own.  */
  bool wants_switches;
  bool has_switch_stacks;
  /* Whether sampling waits for sampler_switch, so that other events must follow the tasks.  */
  bool starts_off;
};

#endif
