/* Showing on a terminal how far a slow step has come.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_PROGRESS_H
#define UTIL_PROGRESS_H 1

#include "util/system.h"

struct progress
{
  size_t count;
  size_t done;
  /* When the line is next due, and whether there has been one.  */
  uint64_t due;
  bool is_shown;
};

/* Start a step of COUNT parts.  Nothing is shown of one that is soon over.  */
extern struct progress progress_begin (size_t count);

/* Tell that one more part begins, in the step that FORMAT names.  This is cheap.  */
extern void progress_step (struct progress *progress, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

extern void progress_end (const struct progress *progress);

#endif
