/* Sorting and searching records by a 64-bit key.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_SORT_H
#define UTIL_SORT_H 1

#include "util/system.h"

/* Stands in for the item at INDEX.  */
struct sort_pair
{
  uint64_t key;
  uint64_t index;
};

/* In both functions ITEMS is an array of COUNT structures of SIZE bytes
   whose first member, the key, is a uint64_t.  */

/* Sort by rising key, keeping equal keys in order, in linear time.  */
extern void sort_by_key (void *items, size_t count, size_t size);

/* Return how many of the sorted ITEMS have a key of at most KEY.  */
extern size_t sort_rank (const void *items, size_t count, size_t size,
			 uint64_t key);

/* The same two for a *VECTOR.  */
#define SORT_VECTOR(vector) \
 sort_by_key ((vector)->items, (vector)->count, sizeof *(vector)->items)
#define SORT_RANK_IN(vector, key) \
 sort_rank ((vector)->items, (vector)->count, sizeof *(vector)->items, key)

#endif
