/* An amount of one metric.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_FIGURE_H
#define PROFILE_FIGURE_H 1

#include "util/system.h"

/* Some samples, and what they stand for in their metric's unit.  Where a wide
   bin of a gmon file spans functions they share its weight, so there may be
   weight without a sample: take figures from the weight.  */
struct figure
{
  uint64_t samples;
  uint64_t weight;
};

static inline void
figure_add (struct figure *sum, struct figure figure)
{
  sum->samples += figure.samples;
  sum->weight += figure.weight;
}

static inline struct figure
figure_less (struct figure whole, struct figure part)
{
  return (struct figure){ whole.samples - part.samples,
			  whole.weight - part.weight };
}

static inline bool
figure_is_empty (struct figure figure)
{
  return figure.samples == 0 && figure.weight == 0;
}

/* Return PART in WHOLE of AMOUNT.  That never falls as PART rises, and ends at just AMOUNT; so
   the differences between such shares add up exactly.  */
static inline uint64_t
figure_share (uint64_t amount, uint64_t part, uint64_t whole)
{
  if (part >= whole)
    return amount;
  double share = (double) amount * ((double) part / (double) whole) + 0.5;
  return share < (double) amount ? (uint64_t) share : amount;
}

#endif
