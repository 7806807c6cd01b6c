/* Choosing the functions to annotate, and what is charged to them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_CHOICE_H
#define ANNOTATE_CHOICE_H 1

#include "output/output.h"

struct figure
{
  uint64_t samples;
  uint64_t weight;
};

/* The samples at a location, or those below one node of the stack tree.  */
struct charge
{
  /* The function in the high half.  The low half is zero for a location's own
     samples, and else the node's number in a walk that visits parents first.  */
  uint64_t key;
  /* The number of the first node that is not below this one.  */
  uint32_t end;
  uint32_t location;
  struct figure figure;
};

/* A sum of charges, which must be added in the order of their keys.  */
struct tally
{
  struct figure self;
  /* A sample counts once, however often recursion repeats a call.  */
  struct figure calls;
  uint32_t counted_until;
};

struct chosen
{
  uint32_t function;
  struct tally tally;
  /* Its run of charges.  */
  const struct charge *charges;
  size_t charge_count;
};

struct choice
{
  /* Hottest first.  */
  VECTOR (struct chosen) all;
  VECTOR (struct charge) charges;
  /* The weight that --level stands for.  */
  double least_weight;
  /* Whether some level, perhaps a lower one, would choose a function.  */
  bool has_any_level;
};

static inline bool
choice_is_call (const struct charge *charge)
{
  return (uint32_t) charge->key != 0;
}

extern void choice_add (struct tally *tally, const struct charge *charge);

/* Fill *CHOICE with what JOB asks for.  Fail if its SYMSPEC matches nothing.
   Either way, release it with choice_clear.  */
extern bool choice_make (const struct output_job *job, struct choice *choice,
			 struct failure *why);
extern void choice_clear (struct choice *choice);

#endif
