/* Walking many samples side by side, as far as their rules are plain.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_SCOUT_H
#define UNWIND_SCOUT_H 1

#include "track/tracker.h"
#include "unwind/rulecache.h"

/* Between two batches our tables leave the CPU's caches, and each step of a walk needs
   what the last one has read.  One sample after another would wait for memory at every
   step; side by side they wait together.

   A scout follows only sp and the frame pointer, and gives up on any sample that needs
   more.  What it finds is exactly what unwind/walk.c would.  */
struct scout;

/* Who gives the tag of an address that has none.  It is told a little earlier.  */
struct scout_tagger
{
  void (*announce) (void *context, const struct frame *frame);
  uint32_t (*tag) (void *context, const struct frame *frame);
  void *context;
};

struct scout_task
{
  /* Set by the caller, and borrowed.  */
  const struct event *event;
  const struct maps *maps;

  /* The tags of its frames, innermost first, with room for one more; none if the scout has
     given up.  They last until the next walk.  */
  uint32_t *tags;
  uint32_t count;
  /* UNWIND_WHOLE or UNWIND_TOO_DEEP.  */
  enum unwind_end end;
  /* Of the first frame and of the last.  */
  uint64_t sp;
  uint64_t last_sp;
};

/* Return a scout that borrows CACHE, and adds to it.  Release it with scout_end.  */
extern struct scout *scout_begin (struct rulecache *cache);
extern void scout_end (struct scout *scout);

/* Find up to LIMIT frames for each of the COUNT TASKS, which are at most
   EVENT_PREVIEW_LIMIT.  */
extern void scout_walk (struct scout *scout, const struct scout_tagger *tagger,
			struct scout_task *tasks, size_t count, size_t limit);

#endif
