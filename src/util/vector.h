/* Growable arrays.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_VECTOR_H
#define UTIL_VECTOR_H 1

#include "util/alloc.h"

/* An array of TYPE.  All zeros is the empty one; free ITEMS to release it.
   Growing it moves the items.  */
#define VECTOR(type)        \
 struct                     \
 {                          \
  __typeof__ (type) *items; \
  size_t count;             \
  size_t capacity;          \
 }

#define VECTOR_ITEM_SIZE(vector) sizeof (__typeof__ (*(vector)->items))

/* Make room in *VECTOR for WANTED items in all.  */
#define VECTOR_RESERVE(vector, wanted)                                        \
 ((vector)->items == NULL || (wanted) > (vector)->capacity                    \
      ? (void) ((vector)->items                                               \
		= alloc_grow ((vector)->items, &(vector)->capacity, (wanted), \
			      VECTOR_ITEM_SIZE (vector)))                     \
      : (void) 0)

/* Append ITEM to *VECTOR.  */
#define VECTOR_PUSH(vector, item)               \
 (VECTOR_RESERVE (vector, (vector)->count + 1), \
  (void) ((vector)->items[(vector)->count++] = (item)))

/* Append a structure with these initializers.  */
#define VECTOR_ADD(vector, ...) \
 VECTOR_PUSH (vector, ((__typeof__ (*(vector)->items)){ __VA_ARGS__ }))

/* Point ITEM at each item of *VECTOR, which must not grow meanwhile.  */
#define VECTOR_FOREACH(item, vector)                           \
 for (__typeof__ (*(vector)->items) *(item) = (vector)->items; \
      (item) != NULL && (item) < (vector)->items + (vector)->count; (item)++)

/* Sort *VECTOR with a qsort comparison.  */
#define VECTOR_SORT(vector, compare)                               \
 ((vector)->count > 1 ? qsort ((vector)->items, (vector)->count,   \
			       VECTOR_ITEM_SIZE (vector), compare) \
		      : (void) 0)

#endif
