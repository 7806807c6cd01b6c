/* What the unit tests of sampling share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TESTS_UNIT_CHECK_H
#define TESTS_UNIT_CHECK_H 1

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Ours is in util/failure.h.  */
#undef fail

/* Return a number below LIMIT from the seeded generator *STATE.  */
static inline uint32_t
draw (uint64_t *state, uint32_t limit)
{
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t) (*state >> 33) % limit;
}

#endif
