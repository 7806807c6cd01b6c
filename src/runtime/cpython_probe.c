/* Fetching the frames of a thread of CPython that is asleep, without BPF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython_probe.h"

#include "runtime/cpython_walk.h"

struct cpython_host
{
  struct cpython_probe *probe;
  uint32_t tid;
};

CPYTHON_INLINE long
cpython_read (struct cpython_host *host, void *bytes, __u32 size,
	      __u64 address)
{
  host->probe->reads++;
  if (host->probe->access->read (host->tid, address, bytes, size))
    return 0;
  memset (bytes, 0, size);
  return -1;
}

CPYTHON_INLINE int
cpython_is_known (struct cpython_host *host, __u64 key)
{
  return cpython_codes_have (host->probe->codes, key);
}

CPYTHON_INLINE void
cpython_send (struct cpython_host *host, struct fetch_code *code, __u32 size)
{
  cpython_codes_add (host->probe->codes,
		     cursor_over (code, size, HOST_BIG_ENDIAN));
}

struct cursor
cpython_probe (struct cpython_probe *probe,
	       const struct cpython_process *process, struct map *states,
	       uint32_t tid, uint32_t inner_tid)
{
  struct cpython_host host = { probe, tid };
  struct cpython_walk *walk = probe->walk
      = probe->walk ?: xcalloc (1, sizeof *walk);
  walk->process = *process;
  walk->pid = tid;
  walk->tid = inner_tid;
  walk->searches = CPYTHON_THREAD_LIMIT;
  if (!cpython_start (&host, walk))
    return (struct cursor){ 0 };
  cpython_recall (&host, walk, map_get (states, inner_tid));

  /* All states that are passed go into STATES, or many threads would take quadratic time.  */
  if (states->count > CPYTHON_THREAD_LIMIT)
    map_clear (states);
  for (uint64_t state = 0; !cpython_step (&host, walk); state = walk->thread)
    if (state != 0)
      *map_at (states, cpython_tid (&host, walk)) = state;
  return cursor_over (&walk->frames, (size_t) cpython_frames_size (walk),
		      HOST_BIG_ENDIAN);
}
