/* What the BPF program is told through its maps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-2.0-or-later  */

#ifndef BPF_MAPS_H
#define BPF_MAPS_H 1

#include <linux/types.h>

/* The most processes of CPython, and threads with a known top of stack.  */
#define MAPS_PYTHON_LIMIT 2048
#define MAPS_TOP_LIMIT 8192

/* The slots of two caches: for the keys of code that has been sent, and for threads.  */
#define MAPS_CODE_SLOTS 16384
#define MAPS_THREAD_SLOTS 2048

/* Each CPU has an output of each of these kinds, at KIND * cpu_count + CPU.  */
enum maps_output
{
  MAPS_OF_SAMPLES,
  MAPS_OF_SWITCHES,
  /* Into the ring of samples, and wakes the reader.  */
  MAPS_URGENT,
  MAPS_OUTPUTS
};

struct maps_settings
{
  __u32 cpu_count;
  /* Whether the stacks of switches are not wanted for now.  */
  __u32 is_paused;
  /* The bytes of a stack that a sample is sure to have room for, and the most that
     are copied.  */
  __u32 sampled_size;
  __u32 stack_limit;
  /* How many pages may wait in one ring.  Samples need the rest of it.  */
  __u32 page_limit;
};

static inline __u32
maps_code_slot (__u64 key)
{
  return (__u32) (key >> 32) % MAPS_CODE_SLOTS;
}

#endif
