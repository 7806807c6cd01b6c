/* A flat hash table from 64-bit keys to 64-bit values.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/map.h"

#include "util/alloc.h"

static void
grow (struct map *map, size_t capacity)
{
  /* Two maps with one seed would make copying between them quadratic.  */
  static uint16_t made;
  struct map old = *map;
  map->capacity = capacity;
  size_t size = map->capacity * sizeof *map->slots;
  map->slots = memset (alloc_populate (xmalloc (size), size), 0, size);
  if (old.capacity == 0)
    map->seed = (uintptr_t) map->slots + ((uint64_t) ++made << 48);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.slots[i].value != 0)
      *map_probe (map, old.slots[i].key) = old.slots[i];
  free (old.slots);
}

static inline bool
is_crowded (size_t count, size_t capacity)
{
  return count * 3 >= capacity * 2;
}

void
map_reserve (struct map *map, size_t count)
{
  size_t capacity = map->capacity ?: 16;
  while (is_crowded (count, capacity))
    capacity *= 2;
  if (capacity != map->capacity)
    grow (map, capacity);
}

uint64_t *
map_at (struct map *map, uint64_t key)
{
  if (is_crowded (map->count, map->capacity))
    map_reserve (map, map->count);
  struct map_slot *slot = map_probe (map, key);
  if (slot->value == 0)
    {
      slot->key = key;
      map->count++;
    }
  return &slot->value;
}

void
map_remove (struct map *map, uint64_t key)
{
  if (map_get (map, key) == 0)
    return;

  /* Move up each later entry of the run that the gap would cut off from
     its home.  */
  size_t mask = map->capacity - 1;
  size_t gap = (size_t) (map_probe (map, key) - map->slots);
  for (size_t at = (gap + 1) & mask; map->slots[at].value != 0;
       at = (at + 1) & mask)
    if (((at - map_home (map, map->slots[at].key)) & mask)
	>= ((at - gap) & mask))
      {
	map->slots[gap] = map->slots[at];
	gap = at;
      }
  map->slots[gap].value = 0;
  map->count--;
}

void
map_clear (struct map *map)
{
  free (map->slots);
  *map = (struct map){ 0 };
}
