/* Fetching the frames of a thread of CPython that is asleep, without BPF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_PROBE_H
#define RUNTIME_CPYTHON_PROBE_H 1

#include "runtime/cpython_code.h"
#include "runtime/cpython_layout.h"
#include "store/access.h"

struct cpython_walk;

/* Set ACCESS and CODES, which are borrowed, and leave the rest zero.  Free WALK to release it.  */
struct cpython_probe
{
  const struct access *access;
  struct cpython_codes *codes;
  struct cpython_walk *walk;
  /* Counts the reads of other processes.  */
  uint64_t reads;
};

/* Return a FETCH_FRAMES for thread TID of PROCESS, valid until the next call, or an empty cursor if that is out of reach.  In its own namespace it is INNER_TID.  STATES remembers, for that
   process, where the state of each thread was.  The thread may have woken meanwhile.  */
extern struct cursor cpython_probe (struct cpython_probe *probe,
				    const struct cpython_process *process,
				    struct map *states, uint32_t tid,
				    uint32_t inner_tid);

#endif
