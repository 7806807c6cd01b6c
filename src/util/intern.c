/* A table that numbers distinct byte strings.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/intern.h"

#include "util/alloc.h"
#include "util/hash.h"

#define BLOCK_SIZE 16384

/* Look for BYTES.  If absent, *KEY is the free key of BY_HASH for them.  */
static uint32_t
search (const struct intern *table, const void *bytes, size_t size,
	uint64_t *key)
{
  for (*key = hash_bytes (bytes, size, 0);; ++*key)
    {
      uint32_t found = map_get_index (&table->by_hash, *key);
      if (found == MAP_ABSENT
	  || (table->entries.items[found].size == size
	      && memcmp (table->entries.items[found].bytes, bytes, size) == 0))
	return found;
    }
}

static char *
allocate (struct intern *table, size_t size)
{
  size = (size + 7) & ~(size_t) 7;
  if (table->blocks.count == 0 || table->block_used + size > BLOCK_SIZE)
    {
      char *block = xmalloc (MAX (size, BLOCK_SIZE));
      VECTOR_PUSH (&table->blocks, block);
      table->block_used = 0;
    }
  char *room
      = table->blocks.items[table->blocks.count - 1] + table->block_used;
  table->block_used += size;
  return room;
}

uint32_t
intern_add (struct intern *table, const void *bytes, size_t size)
{
  uint64_t key;
  uint32_t number = search (table, bytes, size, &key);
  if (number != MAP_ABSENT)
    return number;

  char *copy = allocate (table, size + 1);
  memcpy (copy, bytes, size);
  copy[size] = '\0';
  VECTOR_ADD (&table->entries, copy, size);
  return map_intern (&table->by_hash, key, table->entries.count - 1);
}

uint32_t
intern_find (const struct intern *table, const void *bytes, size_t size)
{
  uint64_t key;
  return search (table, bytes, size, &key);
}

const char *
intern_string (struct intern *table, const char *text)
{
  if (text == NULL)
    return NULL;
  uint32_t number = intern_number (table, text);
  return table->entries.items[number].bytes;
}

void
intern_clear (struct intern *table)
{
  VECTOR_FOREACH (block, &table->blocks)
    free (*block);
  free (table->blocks.items);
  free (table->entries.items);
  map_clear (&table->by_hash);
  *table = (struct intern){ 0 };
}
