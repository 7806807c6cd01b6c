/* Choosing the functions to annotate, and what is charged to them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_CHOICE_H
#define ANNOTATE_CHOICE_H 1

#include "analysis/charges.h"
#include "annotate/hotlines.h"
#include "output/output.h"

struct chosen
{
  uint32_t function;
  struct tally tally;
  /* What its lines are charged.  */
  uint64_t weight;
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
  /* For each function, whether the options ask for it, be it hot or not.  */
  bool *is_asked;
  /* Of the whole profile, unless just instructions are to be shown.  */
  struct hotlines hotlines;
};

/* Fill *CHOICE with what JOB asks for, with its SUBJECTS and SOURCES.  Fail if its SYMSPEC matches nothing.
   Either way, release it with choice_clear.  */
extern bool choice_make (const struct output_job *job,
			 struct subjects *subjects, struct sources *sources,
			 struct choice *choice, struct failure *why);
extern void choice_clear (struct choice *choice);

#endif
