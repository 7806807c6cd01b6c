/* A flat hash table from 64-bit keys to 64-bit values.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_MAP_H
#define UTIL_MAP_H 1

#include "util/system.h"

/* A VALUE of zero marks a free slot.  Indices, which may be zero, go through
   the functions for them below.  */
struct map_slot
{
  uint64_t key;
  uint64_t value;
};

/* All zeros is the empty map.  */
struct map
{
  struct map_slot *slots;
  size_t capacity;
  size_t count;
  uint64_t seed;
};

/* Visit each SLOT of *MAP that is in use, in no stable order.  */
#define MAP_FOREACH(slot, map)                                              \
 for (const struct map_slot *(slot) = map_next (map, NULL); (slot) != NULL; \
      (slot) = map_next (map, slot))

static inline const struct map_slot *
map_next (const struct map *map, const struct map_slot *after)
{
  for (size_t at = after != NULL ? (size_t) (after - map->slots) + 1 : 0;
       at < map->capacity; at++)
    if (map->slots[at].value != 0)
      return &map->slots[at];
  return NULL;
}

static inline uint64_t
map_pair (uint32_t high, uint32_t low)
{
  return (uint64_t) high << 32 | low;
}

/* With the seed, a profiled program cannot choose keys that collide.  Homes keep
   their order as the table grows, so that growing reads and writes in sequence.  */
static inline size_t
map_home (const struct map *map, uint64_t key)
{
  uint64_t hash = (key ^ map->seed) * 0x9e3779b97f4a7c15U;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
  return (size_t) ((hash >> 32) * map->capacity >> 32);
}

/* Return the slot of KEY, or the free one for it.  MAP must have slots.  */
static inline struct map_slot *
map_probe (const struct map *map, uint64_t key)
{
  size_t at = map_home (map, key);
  while (map->slots[at].value != 0 && map->slots[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->slots[at];
}

/* Have the CPU fetch the slot of KEY, which is wanted soon.  */
static inline void
map_prefetch (const struct map *map, uint64_t key)
{
  if (map->slots != NULL)
    prefetch (&map->slots[map_home (map, key)]);
}

/* Return the value of KEY, or zero if it has none.  */
static inline uint64_t
map_get (const struct map *map, uint64_t key)
{
  return map->count != 0 ? map_probe (map, key)->value : 0;
}

/* Return where the value of KEY is kept, valid until the map next changes.
   If that holds zero the key is new, and the caller must store a value that
   is not zero.  */
extern uint64_t *map_at (struct map *map, uint64_t key);

/* Make room for COUNT keys in all, which spares MAP growing step by step.  */
extern void map_reserve (struct map *map, size_t count);

extern void map_remove (struct map *map, uint64_t key);

/* Free the slots, leaving MAP empty and usable.  */
extern void map_clear (struct map *map);

#define MAP_ABSENT UINT32_MAX

/* Return the index that the VALUE of a slot holds: MAP_ABSENT for a free
   one.  */
static inline uint32_t
map_index_in (uint64_t value)
{
  return (uint32_t) ~value;
}

static inline uint32_t
map_get_index (const struct map *map, uint64_t key)
{
  return map_index_in (map_get (map, key));
}

static inline void
map_put_index (struct map *map, uint64_t key, uint32_t index)
{
  *map_at (map, key) = ~(uint64_t) index;
}

/* Return the index of KEY, first giving it NEXT if it has none.  */
static inline uint32_t
map_intern (struct map *map, uint64_t key, size_t next)
{
  uint64_t *value = map_at (map, key);
  if (*value == 0)
    *value = ~(uint64_t) next;
  return map_index_in (*value);
}

static inline void *
map_get_pointer (const struct map *map, uint64_t key)
{
  return (void *) (uintptr_t) map_get (map, key);
}

static inline void
map_put_pointer (struct map *map, uint64_t key, void *pointer)
{
  *map_at (map, key) = (uintptr_t) pointer;
}

static inline void *
map_pointer_in (const struct map_slot *slot)
{
  return (void *) (uintptr_t) slot->value;
}

#endif
