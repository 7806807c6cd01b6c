/* A table that numbers distinct byte strings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_INTERN_H
#define UTIL_INTERN_H 1

#include "util/map.h"
#include "util/vector.h"

struct intern_entry
{
  /* Followed by a NUL, aligned for any integer, and never moved.  */
  void *bytes;
  size_t size;
};

/* All zeros is the empty table.  */
struct intern
{
  VECTOR (struct intern_entry) entries;
  struct map by_hash;
  VECTOR (char *) blocks;
  size_t block_used;
};

/* Return the number of the SIZE BYTES, copying them if they are new.
   Numbers count up from zero.  Clear the padding of a structure first.  */
extern uint32_t intern_add (struct intern *table, const void *bytes,
			    size_t size);

/* Return the number of the SIZE BYTES, or MAP_ABSENT.  */
extern uint32_t intern_find (const struct intern *table, const void *bytes,
			     size_t size);

/* The number of TEXT, which is added if new; and whether it has one.  */
static inline uint32_t
intern_number (struct intern *table, const char *text)
{
  return intern_add (table, text, strlen (text));
}

static inline bool
intern_has (const struct intern *table, const char *text)
{
  return intern_find (table, text, strlen (text)) != MAP_ABSENT;
}

/* Return TABLE's copy of TEXT, so that equal strings have equal addresses.
   NULL gives NULL.  */
extern const char *intern_string (struct intern *table, const char *text);

/* Free every copy, leaving TABLE empty and usable.  */
extern void intern_clear (struct intern *table);

#endif
