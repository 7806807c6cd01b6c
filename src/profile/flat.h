/* A profile as gmon files see it: a histogram and arcs for each object.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_FLAT_H
#define PROFILE_FLAT_H 1

#include "profile/profile.h"

struct flat_bin
{
  uint64_t vaddr;
  uint64_t samples;
  uint64_t weight;
};

struct flat_arc
{
  /* In the caller's call instruction, and anywhere in the callee.  */
  uint64_t from_vaddr;
  uint64_t to_vaddr;
  uint64_t weight;
};

struct flat_object
{
  /* Both in rising order of addresses.  */
  VECTOR (struct flat_bin) bins;
  VECTOR (struct flat_arc) arcs;
  /* The sums over BINS.  */
  uint64_t samples;
  uint64_t weight;
  /* Edges from a caller elsewhere into this object, once per sample.  */
  uint64_t foreign_arcs;
};

/* Return an array with an entry for each object of PROFILE.  Release it
   with flat_end.

   gprof shares a function's time among its callers by their arcs, and knows
   only the time inside one object.  For its figures to be true, an edge of
   a stack counts once per sample, and only in the object that the sample
   fell in; and where a stack leaves that object and comes back, as through
   qsort, one arc spans the gap.  */
extern struct flat_object *flat_begin (const struct profile *profile);
extern void flat_end (struct flat_object *flat, const struct profile *profile);

#endif
