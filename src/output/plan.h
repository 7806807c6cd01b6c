/* The outputs that a run is to write.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_PLAN_H
#define OUTPUT_PLAN_H 1

#include "output/destination.h"

struct plan
{
  /* In the order of the table of formats.  */
  VECTOR (struct destination) destinations;
  struct output_options options;
  /* Of --baseline, or NULL.  */
  const char *baseline;
  /* The union of what they need, or what a plain run's summary does.  */
  unsigned needs;
};

/* Return the argument of an output with TARGET, or NULL if none is wanted.  */
static inline const char *
plan_argument (const struct plan *plan, enum output_target target)
{
  VECTOR_FOREACH (destination, &plan->destinations)
    if (destination->format->target == target)
      return destination->argument;
  return NULL;
}

#endif
