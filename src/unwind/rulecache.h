/* The rule of each address that has been met, and its tag.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_RULECACHE_H
#define UNWIND_RULECACHE_H 1

#include "unwind/rule.h"
#include "unwind/state.h"
#include "util/intern.h"

/* The rule of an address that has none yet, and its number.  */
static const struct rule rulecache_pending = { .kind = RULE_PENDING };
#define RULECACHE_PENDING 0

/* Start it with rulecache_begin, and release it with rulecache_end.  */
struct rulecache
{
  /* From a rulecache_key to a struct rulecache_entry, so that a frame costs one
     lookup.  */
  struct map addresses;
  /* Few rules are distinct, so that they stay in the CPU's cache.  */
  struct intern rules;
};

struct rulecache_entry
{
  /* Its number among the RULES.  */
  uint32_t rule;
  uint32_t tag;
};

static inline void
rulecache_begin (struct rulecache *cache)
{
  *cache = (struct rulecache){ 0 };
  intern_add (&cache->rules, &rulecache_pending, sizeof rulecache_pending);
}

static inline void
rulecache_end (struct rulecache *cache)
{
  map_clear (&cache->addresses);
  intern_clear (&cache->rules);
}

static inline uint64_t
rulecache_key (const struct frame *frame)
{
  return frame->binary->key
	 + ((frame->vaddr - frame->is_trampoline) << 1 | frame->is_return);
}

/* An address that is absent gives the pending rule and FRAME_NO_TAG.  */
static inline struct rulecache_entry
rulecache_get (const struct rulecache *cache, const struct frame *frame)
{
  uint64_t value = map_get (&cache->addresses, rulecache_key (frame));
  return (struct rulecache_entry){ (uint32_t) (value >> 32),
				   map_index_in (value) };
}

static inline void
rulecache_put (struct rulecache *cache, const struct frame *frame,
	       struct rulecache_entry entry)
{
  *map_at (&cache->addresses, rulecache_key (frame))
      = map_pair (entry.rule, ~entry.tag);
}

static inline const struct rule *
rulecache_rule (const struct rulecache *cache, uint32_t number)
{
  return cache->rules.entries.items[number].bytes;
}

#endif
