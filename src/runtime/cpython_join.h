/* Finding the native frame that runs each frame of Python.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RUNTIME_CPYTHON_JOIN_H
#define RUNTIME_CPYTHON_JOIN_H 1

#include "event/fetch.h"
#include "runtime/cpython.h"

/* The caller sets the first part.  */
struct cpython_join
{
  const struct cpython *cpython;
  const struct fetch_frames *fetched;
  /* The user's frames, innermost first, and whether they reach a root.  */
  const struct frame *frames;
  size_t count;
  bool is_whole;
  /* The stack that they came from.  */
  const unsigned char *stack;
  size_t stack_size;

  /* For each of the FETCHED frames, the index of the native one that it comes right inside; or
     COUNT for those beyond the last.  They never fall.  */
  uint32_t runners[FETCH_FRAME_LIMIT];
  /* Whether native frames further out run Python frames that we lack.  */
  bool lacks_callers;
};

/* Complete JOIN, and return whether its two stacks belong together.  A greenlet's gets a
   lower COUNT, and is whole then.  */
extern bool cpython_join (struct cpython_join *join);

/* Return whether any of the COUNT FRAMES is running Python code.  */
extern bool cpython_join_is_due (const struct cpython *cpython,
				 const struct frame *frames, size_t count);

#endif
