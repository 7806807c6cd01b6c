/* How the functions of a profile differ from those of a baseline.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_DIFFERENCE_H
#define ANALYSIS_DIFFERENCE_H 1

#include "profile/profile.h"

enum
{
  BEFORE,
  AFTER
};

enum verdict
{
  /* Sampling alone could give such a change; or that and the samples that were
     lost.  */
  VERDICT_NOISE,
  VERDICT_LOST,
  VERDICT_MORE,
  VERDICT_LESS
};

/* All the functions of one name.  */
struct change
{
  const char *name;
  uint64_t weights[2];
  bool is_chosen;
};

/* Set the first part, which is borrowed, and call difference_begin.  */
struct difference
{
  /* Selections that have names, and for each function whether it is chosen.  */
  const struct profile *profiles[2];
  const bool *chosen[2];
  /* Their functions, under the names by which they are to be paired.  */
  const struct function *functions[2];
  /* Whether inlined functions count by themselves, and whether callees count
     too.  */
  bool inlines;
  bool is_inclusive;

  /* The largest first.  */
  VECTOR (struct change) changes;
  struct intern names;
};

extern void difference_begin (struct difference *difference);
extern void difference_end (struct difference *difference);

/* A part of difference_begin.  Add empty changes for the functions of SIDE, and return, for the
   caller to free, which one each function is part of.  */
extern uint32_t *difference_match (struct difference *difference, int side);

/* Return how large a thing with these WEIGHTS is, for choosing and sorting.  */
static inline uint64_t
difference_size (const uint64_t weights[2])
{
  return MAX (weights[BEFORE], weights[AFTER]);
}

static inline double
difference_of (const struct change *change)
{
  return (double) change->weights[AFTER] - (double) change->weights[BEFORE];
}

extern enum verdict difference_verdict (const struct difference *difference,
					const struct change *change);

#endif
