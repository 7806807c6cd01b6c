/* Shares of a whole.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_PERCENT_H
#define UTIL_PERCENT_H 1

#include <stdint.h>

/* Return PART in percent of WHOLE, or zero if that is zero.  */
static inline double
percent_of (uint64_t part, uint64_t whole)
{
  return whole != 0 ? 100.0 * (double) part / (double) whole : 0;
}

#endif
