/* The rule of each address that has been met, and its tag.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_RULECACHE_H
#define UNWIND_RULECACHE_H 1

#include "unwind/rule.h"
#include "unwind/state.h"
#include "util/map.h"
#include "util/vector.h"

/* The rule of an address that has none yet, and its number.  */
static const struct rule rulecache_pending = { .kind = RULE_PENDING };
#define RULECACHE_PENDING 0

struct rulecache
{
  /* From a rulecache_key to a struct rulecache_entry, so that a frame costs one
     lookup.  */
  struct map addresses;
  /* Few rules are distinct.  Each has its number under a hash with SEED, and what a scout
     needs of it apart.  */
  VECTOR (struct rule *) rules;
  VECTOR (struct plain_step) steps;
  struct map numbers;
  uint64_t seed;
};

struct rulecache_entry
{
  /* Its number among the RULES.  */
  uint32_t rule;
  uint32_t tag;
};

extern void rulecache_begin (struct rulecache *cache);
extern void rulecache_end (struct rulecache *cache);

/* Return the number of RULE, which is for ARCH.  */
extern uint32_t rulecache_number (struct rulecache *cache,
				  const struct arch *arch,
				  const struct rule *rule);

static inline uint64_t
rulecache_key (const struct frame *frame)
{
  return frame->binary->key
	 + ((frame->vaddr - frame->is_trampoline) << 1 | frame->is_return);
}

/* An address that is absent gives the pending rule and FRAME_NO_TAG.  */
static inline struct rulecache_entry
rulecache_at (const struct rulecache *cache, uint64_t key)
{
  uint64_t value = map_get (&cache->addresses, key);
  return (struct rulecache_entry){ (uint32_t) (value >> 32),
				   map_index_in (value) };
}

static inline struct rulecache_entry
rulecache_get (const struct rulecache *cache, const struct frame *frame)
{
  return rulecache_at (cache, rulecache_key (frame));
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
  return cache->rules.items[number];
}

#endif
