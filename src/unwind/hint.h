/* Reading code that has no file, and remembering what it said.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_HINT_H
#define UNWIND_HINT_H 1

#include "track/tracker.h"

#define HINT_LIMIT 262144

enum hint_kind
{
  HINT_RETURN_OFFSET,
  HINT_LOCAL_RETURN,
  HINT_HAS_FRAME,
  HINT_KINDS
};

static inline uint64_t
hint_key (enum hint_kind kind, uint64_t pc)
{
  return pc * HINT_KINDS + kind;
}

/* Return where PROCESS keeps the hint of KIND about PC, as map_at does.  */
static inline uint64_t *
hint_at (struct process *process, enum hint_kind kind, uint64_t pc)
{
  if (process->hints.count >= HINT_LIMIT)
    map_clear (&process->hints);
  return map_at (&process->hints, hint_key (kind, pc));
}

/* Copy the SIZE bytes at PC in PROCESS, which must still be there, to CODE.  */
static inline bool
hint_read (const struct tracker *tracker, const struct process *process,
	   uint64_t pc, unsigned char *code, size_t size)
{
  return tracker->binaries->access->read (tracker_live_id (tracker, process),
					  pc, code, size);
}

#endif
