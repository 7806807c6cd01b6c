/* What a growing profile has gained in its last few seconds.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_WINDOW_H
#define PROFILE_WINDOW_H 1

#include "profile/profile.h"

/* How many finished slices make the window.  */
#define WINDOW_SLICES 5

struct window_slice
{
  VECTOR (struct total) totals;
  /* From a stack and a metric to the index of their total.  */
  struct map indices;
  /* By the clock; zero for one that has not begun.  */
  uint64_t start_time;
};

struct window
{
  /* The first is being filled, and the others are ever older.  */
  struct window_slice slices[WINDOW_SLICES + 1];
  /* For window_profile: the copy of each stack while that runs, and else PROFILE_NONE.  */
  VECTOR (uint32_t) copies;
};

/* Return a window that starts at the clock's TIME.  Release it with window_end, which accepts NULL.  */
extern struct window *window_begin (uint64_t time);
extern void window_end (struct window *window);

extern void window_add (struct window *window, struct total total);

/* Move the figure of TOTAL to STACK, if it is still in WINDOW.  */
extern void window_move (struct window *window, struct total total,
			 uint32_t stack);

/* Finish the slice at TIME, and forget the oldest.  */
extern void window_turn (struct window *window, uint64_t time);

/* Index the totals anew, after their stacks have changed.  */
extern void window_reindex (struct window *window);

/* Return the finished slices of WHOLE's window as a profile to select from, with the code of NAMES,
   which has its objects and locations and nothing else.  NAMES must not change before window_release, which accepts
   NULL.  */
extern struct profile *window_profile (const struct profile *whole,
				       const struct profile *names);
extern void window_release (struct profile *recent);

#endif
