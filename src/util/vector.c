/* Growable arrays.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/vector.h"

#include "util/alloc.h"

void *
vector_grow (void *items, size_t *capacity, size_t wanted, size_t item_size)
{
  *capacity = MAX (wanted, *capacity < 4 ? 8 : *capacity * 2);
  return alloc_checked (reallocarray (items, *capacity, item_size));
}
