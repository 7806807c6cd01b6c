/* Copying parts of one profile into another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_COPY_H
#define PROFILE_COPY_H 1

#include "profile/profile.h"

/* Set FROM and TO, and leave the rest zero.  Objects, functions and names are
   copied as they are first needed, so the cost goes with the part that is
   copied.  Release it with copier_end.  */
struct copier
{
  const struct profile *from;
  struct profile *to;

  /* From indices of FROM to those of TO, plus one.  */
  struct map objects;
  struct map functions;
  struct map locations;
  VECTOR (uint32_t) stack;
  VECTOR (struct place) places;
};

extern void copier_end (struct copier *copier);

/* Give TO the event and the run of FROM.  */
extern void copy_header (struct copier *copier);

/* Each of these adds the counts of the part of FROM with this INDEX.  */
extern void copy_stack (struct copier *copier, uint32_t index);
extern void copy_share (struct copier *copier, uint32_t index);
extern void copy_arc (struct copier *copier, uint32_t index);

/* Add the samples that are in no stack and no share, and the blocks.  */
extern void copy_rest (struct copier *copier);

/* Add all counts of FROM.  TO has stacks just if FROM has, or is empty.  */
extern void copy_all (struct copier *copier);

/* Turn the stacks of PROFILE into shares and arcs.  Pids are kept only with
   KEEP_PIDS.  */
extern void copy_flatten (struct profile *profile, bool keep_pids);

#endif
