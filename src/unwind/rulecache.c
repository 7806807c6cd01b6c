/* The rule of each address that has been met, and its tag.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/rulecache.h"

#include "util/hash.h"

static void
add_rule (struct rulecache *cache, const struct rule *rule,
	  struct plain_step step)
{
  struct rule *copy = xmalloc (sizeof *copy);
  *copy = *rule;
  VECTOR_PUSH (&cache->rules, copy);
  VECTOR_PUSH (&cache->steps, step);
}

void
rulecache_begin (struct rulecache *cache)
{
  *cache = (struct rulecache){ .seed = hash_random () };
  add_rule (cache, &rulecache_pending,
	    (struct plain_step){ .kind = STEP_PENDING });
}

void
rulecache_end (struct rulecache *cache)
{
  VECTOR_FOREACH (rule, &cache->rules)
    free (*rule);
  free (cache->rules.items);
  free (cache->steps.items);
  map_clear (&cache->addresses);
  map_clear (&cache->numbers);
}

uint32_t
rulecache_number (struct rulecache *cache, const struct arch *arch,
		  const struct rule *rule)
{
  /* Another CPU means other registers by the same numbers.  */
  uint32_t number = map_intern (
      &cache->numbers,
      hash_bytes (rule, sizeof *rule, cache->seed + arch->machine),
      cache->rules.count);
  if (number == cache->rules.count)
    add_rule (cache, rule, rule_plain_step (arch, rule));
  return number;
}
