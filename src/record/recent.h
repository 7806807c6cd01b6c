/* The last seconds of a run, with names, while it goes on.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_RECENT_H
#define RECORD_RECENT_H 1

#include "record/state.h"
#include "symbolize/mirror.h"

struct recent
{
  struct recorder *recorder;
  /* Whether no output needs the stacks of the whole run, and at how many nodes they are next
     forgotten.  */
  bool may_forget;
  size_t node_limit;
  struct mirror mirror;
  /* When JIT compilers' files may be read again, and when the slice ends.  */
  uint64_t jit_time;
  uint64_t due_time;
  /* NULL until recent_look.  */
  struct profile *profile;
};

/* Give the profile of RECORDER, which has begun and is borrowed, a window.  Release RECENT with
   recent_end.  */
extern void recent_begin (struct recent *recent, struct recorder *recorder,
			  bool may_forget);
extern void recent_end (struct recent *recent);

/* The next two are for the hook that follows each batch.  Move the window on, and return true, if that
   is due.  */
extern bool recent_advance (struct recent *recent);

/* Replace PROFILE with what the window has now.  */
extern void recent_look (struct recent *recent);

/* The same once the run is over, with its last moments.  */
extern void recent_finish (struct recent *recent);

#endif
