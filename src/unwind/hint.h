/* Remembering what was learnt from code that has no CFI.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_HINT_H
#define UNWIND_HINT_H 1

#include "track/tracker.h"
#include "unwind/derive/derive.h"

/* The most that are kept for one process, and for all binaries.  */
#define HINT_LIMIT 262144

/* Set in every stored value, so that a hint may be zero.  */
#define HINT_IS_KNOWN ((uint64_t) 1 << 63)

enum hint_kind
{
  HINT_CALL,
  HINT_RETURN_OFFSET,
  HINT_LOCAL_RETURN,
  HINT_FRAME_AT_PC,
  HINT_FRAME_AT_RETURN,
  HINT_FRAME_DEPTH,
  HINT_CALL_BETWEEN,
  HINT_CLOSURE_PARENT,
  HINT_LEADS_TO,
  HINT_SETS_FP,
  HINT_FIBER_ENTRY,
  HINT_KINDS
};

struct hints
{
  const struct tracker *tracker;
  /* That of the sample in hand, which keeps those on its code without a
     file.  */
  struct process *process;
  struct map of_binaries;
  struct deriver deriver;
};

static inline uint64_t
hint_key (enum hint_kind kind, const struct binary *binary, uint64_t address)
{
  return (binary != NULL ? binary->key : 0) + address * HINT_KINDS + kind;
}

/* Set *VALUE to the hint of KIND on ADDRESS, and return whether there is one.
   That is a vaddr of BINARY or, if that is NULL, a pc.  */
static inline bool
hint_get (const struct hints *hints, enum hint_kind kind,
	  const struct binary *binary, uint64_t address, uint64_t *value)
{
  uint64_t stored
      = map_get (binary != NULL ? &hints->of_binaries : &hints->process->hints,
		 hint_key (kind, binary, address));
  *value = stored & ~HINT_IS_KNOWN;
  return stored != 0;
}

/* Remember 63 bits of VALUE, and return it.  */
static inline uint64_t
hint_put (struct hints *hints, enum hint_kind kind,
	  const struct binary *binary, uint64_t address, uint64_t value)
{
  struct map *map
      = binary != NULL ? &hints->of_binaries : &hints->process->hints;
  if (map->count >= HINT_LIMIT)
    map_clear (map);
  *map_at (map, hint_key (kind, binary, address)) = value | HINT_IS_KNOWN;
  return value;
}

/* Copy the SIZE bytes at PC in the process, which must still be there, to
   CODE.  */
static inline bool
hint_read (const struct hints *hints, uint64_t pc, unsigned char *code,
	   size_t size)
{
  return hints->tracker->binaries->access->read (
      tracker_live_id (hints->tracker, hints->process), pc, code, size);
}

#endif
