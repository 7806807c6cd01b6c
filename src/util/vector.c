/* Growable arrays.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/vector.h"

#include "util/alloc.h"

void *
vector_grow (void *items, size_t *capacity, size_t wanted, size_t item_size)
{
  size_t count = *capacity < 4 ? 8 : *capacity * 2;
  if (count < wanted)
    count = wanted;

  size_t bytes;
  if (__builtin_mul_overflow (count, item_size, &bytes))
    alloc_failed ();
  *capacity = count;
  return xrealloc (items, bytes);
}
