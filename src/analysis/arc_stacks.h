/* Plausible stacks for a profile that has only arcs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_ARC_STACKS_H
#define ANALYSIS_ARC_STACKS_H 1

#include "profile/profile.h"

/* All zeros is empty.  */
struct arc_stacks
{
  /* Each is an array of locations, innermost first.  */
  struct intern stacks;
  /* Numbered alike.  */
  VECTOR (uint64_t) weights;
};

/* Fill the empty *RESULT from PROFILE, which has names.  Self weights stay exact.
   As in gprof, a function's total goes to its callers in proportion to their
   arcs, which is true only if all its calls cost the same.  No stack has a
   function twice.  */
extern void arc_stacks_make (const struct profile *profile,
			     struct arc_stacks *result);
extern void arc_stacks_clear (struct arc_stacks *result);

#endif
