/* The names that a user may have meant.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_NEAR_H
#define OUTPUT_NEAR_H 1

#include "util/vector.h"

/* Set WANTED and leave the rest zero.  All strings are borrowed.  */
struct near
{
  const char *wanted;
  VECTOR (struct near_name) names;
};

/* Consider NAME, which may be NULL.  */
extern void near_add (struct near *near, const char *name);

/* Release NEAR, and return a list of its nearest names, or NULL.  The caller frees that.  */
extern char *near_list (struct near *near);

#endif
