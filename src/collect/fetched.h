/* What has been fetched for the sample that comes next.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_FETCHED_H
#define COLLECT_FETCHED_H 1

#include "collect/state.h"
#include "runtime/cpython_code.h"

/* Take the EVENT_FETCH of THREAD, which is NULL if it is unwanted.  Code goes in CODES.  */
extern void fetched_take (struct collector *collector,
			  struct cpython_codes *codes, struct thread *thread,
			  const struct event *event);

/* Take RECORD as the FETCH_FRAMES of thread TID.  */
extern void fetched_take_frames (struct fetched *fetched, uint32_t tid,
				 struct cursor record);

/* Return the frames that were fetched for the sample EVENT, or NULL.  */
extern const struct fetch_frames *
fetched_frames (const struct fetched *fetched, const struct event *event);

/* If pages were fetched for the sample EVENT, give it the whole of its stack, which stays valid until
   the next fetch, and return true.  */
extern bool fetched_extend (struct fetched *fetched, struct event *event);

/* Return how many bytes of stack have been fetched.  */
static inline size_t
fetched_size (const struct fetched *fetched)
{
  return fetched->pages.size != 0 ? fetched->pages.size - fetched->room : 0;
}

/* The clock runs on while BPF does, which would give deep stacks more than their share.  Count that time,
   and return whether the sample EVENT of THREAD stands for nothing else.  */
extern bool fetched_is_overhead (struct collector *collector,
				 struct thread *thread,
				 const struct event *event);

/* Drop what was fetched, now that its sample has passed.  */
extern void fetched_finish (struct collector *collector);
extern void fetched_clear (struct fetched *fetched);

#endif
