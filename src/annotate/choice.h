/* Choosing the functions to annotate, and what is charged to them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_CHOICE_H
#define ANNOTATE_CHOICE_H 1

#include "analysis/charges.h"
#include "output/output.h"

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
  struct charges charges;
  /* The weight that --level stands for.  */
  double least_weight;
  /* Whether some level, perhaps a lower one, would choose a function.  */
  bool has_any_level;
};

/* Fill *CHOICE with what JOB asks for.  Fail if its SYMSPEC matches nothing.
   Either way, release it with choice_clear.  */
extern bool choice_make (const struct output_job *job, struct choice *choice,
			 struct failure *why);
extern void choice_clear (struct choice *choice);

#endif
