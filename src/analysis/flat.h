/* A profile as gmon files see it: a histogram and arcs for each object.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_FLAT_H
#define ANALYSIS_FLAT_H 1

#include "profile/profile.h"

/* The most samples that one count in a gmon file should stand for.  */
#define FLAT_SAMPLES_PER_COUNT 10

/* The weight at an address, or how often the basic block there ran.  */
struct flat_bin
{
  uint64_t vaddr;
  uint64_t weight;
};

struct flat_arc
{
  /* In the caller's call instruction, and anywhere in the callee.  A caller
     that is not known is at zero.  */
  uint64_t from_vaddr;
  uint64_t to_vaddr;
  /* Or the number of calls, if the profile has those.  */
  uint64_t weight;
};

struct flat_object
{
  /* All in rising order of addresses.  */
  VECTOR (struct flat_bin) bins;
  VECTOR (struct flat_arc) arcs;
  VECTOR (struct flat_bin) blocks;
  /* Of BINS.  */
  struct figure sum;
  /* Edges from a caller elsewhere into this object, once per sample.  */
  uint64_t foreign_arcs;
};

/* Return an array with an entry for each object of the selection PROFILE.
   Release it with flat_end.

   gprof shares a function's time among its callers by their arcs, and knows
   only the time inside one object.  For its figures to be true, an edge of
   a stack counts once per sample, and only in the object that the sample
   fell in; and where a stack leaves that object and comes back, as through
   qsort, or lacks frames, one arc spans the gap.  */
extern struct flat_object *flat_begin (const struct profile *profile);
extern void flat_end (struct flat_object *flat, const struct profile *profile);

/* As flat_begin, but in no order.  */
extern struct flat_object *flat_begin_unsorted (const struct profile *profile);

/* Make PROFILE flat, with such arcs in place of its stacks.  Pids are kept only
   with KEEP_PIDS.  */
extern void flat_drop_stacks (struct profile *profile, bool keep_pids);

#endif
