/* Giving a function one name in two profiles, whichever release wrote each.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PAIRING_H
#define REPORT_PAIRING_H 1

#include "profile/profile.h"

struct pairing
{
  /* By BEFORE and AFTER.  Both are borrowed, and have names.  */
  const struct profile *profiles[2];
  /* A copy of the functions of each, in which equal names are to be compared.  */
  VECTOR (struct function) functions[2];
  struct intern names;
};

extern void pairing_begin (struct pairing *pairing,
			   const struct profile *before,
			   const struct profile *after);
extern void pairing_end (struct pairing *pairing);

#endif
