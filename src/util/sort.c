/* Sorting and searching records by a 64-bit key.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/sort.h"

#include "util/alloc.h"

#define DIGIT_BITS 8
#define DIGITS (1U << DIGIT_BITS)

static inline uint64_t
key_at (const void *items, size_t index, size_t size)
{
  uint64_t key;
  memcpy (&key, (const char *) items + index * size, sizeof key);
  return key;
}

/* Copy FROM to TO in the order of the digit at SHIFT.  */
static void
distribute (const char *from, char *to, size_t count, size_t size,
	    unsigned shift)
{
  size_t next[DIGITS] = { 0 };
  for (size_t i = 0; i < count; i++)
    next[(key_at (from, i, size) >> shift) % DIGITS]++;

  size_t before = 0;
  for (size_t digit = 0; digit < DIGITS; digit++)
    {
      size_t these = next[digit];
      next[digit] = before;
      before += these;
    }

  for (size_t i = 0; i < count; i++)
    {
      char *slot
	  = to + next[(key_at (from, i, size) >> shift) % DIGITS]++ * size;
      /* Word by word, because a memcpy of unknown size is a call.  */
      for (size_t at = 0; at < size; at += sizeof (uint32_t))
	memcpy (slot + at, from + i * size + at, sizeof (uint32_t));
    }
}

void
sort_by_key (void *items, size_t count, size_t size)
{
  uint64_t differing = 0;
  bool sorted = true;
  for (size_t i = 1; i < count; i++)
    {
      uint64_t previous = key_at (items, i - 1, size);
      uint64_t key = key_at (items, i, size);
      differing |= key ^ previous;
      sorted &= previous <= key;
    }
  if (sorted)
    return;

  AUTO_FREE char *spare
      = alloc_populate (xmalloc (count * size), count * size);
  char *from = items;
  char *to = spare;
  for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS)
    if ((differing >> shift) % DIGITS != 0)
      {
	distribute (from, to, count, size, shift);
	char *done = to;
	to = from;
	from = done;
      }
  if (from != items)
    memcpy (items, from, count * size);
}

size_t
sort_rank (const void *items, size_t count, size_t size, uint64_t key)
{
  size_t low = 0;
  while (low < count)
    {
      size_t middle = low + (count - low) / 2;
      if (key_at (items, middle, size) <= key)
	low = middle + 1;
      else
	count = middle;
    }
  return low;
}
