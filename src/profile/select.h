/* Selecting from a profile what the outputs are to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_SELECT_H
#define PROFILE_SELECT_H 1

#include "profile/profile.h"

struct selection
{
  /* One that the profile has.  */
  uint32_t metric;
};

/* Return the part of WHOLE that SELECTION asks for: a profile of one metric.
   Its totals are in the order of their stacks, but a flat profile's totals of
   anyone come last, by location.  It shares the tables of code, tasks and
   stacks, so it cannot be added to, and WHOLE must not change before
   select_end, which accepts NULL.  */
extern const struct profile *select_begin (const struct profile *whole,
					   const struct selection *selection);
extern void select_end (const struct profile *selected);

#endif
