/* Leaving out Python's frames, or those of its interpreter.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_ELIDE_H
#define PROFILE_ELIDE_H 1

#include "profile/profile.h"

enum elision
{
  ELIDE_NOTHING,
  ELIDE_PYTHON,
  /* In stacks with Python frames, so that its time is that of the Python function.  */
  ELIDE_INTERPRETER
};

/* Give PART, which shares the tables of a named profile, a tree of its own with each of its stacks
   also as ELISION has it.  Return, for the caller to free, which each has become; or NULL if none
   changes, and PART has not.  */
extern uint32_t *elide_stacks (struct profile *part, enum elision elision);

/* Return, for each function of PROFILE, whether ELIDE_INTERPRETER leaves it out.  The caller frees
   it.  */
extern bool *elide_find_interpreter (const struct profile *profile);

#endif
