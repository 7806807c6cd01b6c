/* The functions of a profile and its baseline, under one set of numbers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_ROSTER_H
#define REPORT_ROSTER_H 1

#include "report/pairing.h"
#include "report/section.h"

struct roster_entry
{
  /* One function that has the number, under the name that they all go by.  */
  const struct profile *profile;
  struct function function;
  uint32_t arrival;
};

struct roster
{
  /* By BEFORE and AFTER, the number of each function.  They are in the order of the names.  */
  uint32_t *numbers[2];
  VECTOR (struct roster_entry) entries;
  struct difference difference;
};

/* Release ROSTER with roster_end.  */
extern void roster_begin (struct roster *roster,
			  const struct section *section);
extern void roster_end (struct roster *roster);

#endif
