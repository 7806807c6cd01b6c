/* Rules that are derived from the instructions of a function.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/derive.h"

#include "cfi/cfi.h"
#include "store/symbols.h"
#include "unwind/derive/entries.h"
#include "unwind/derive/paths.h"

/* The instructions that may be followed or run for one address, which takes a tenth
   of a second.  */
#define BUDGET 1000000

/* Code that defies reading must not keep us from the samples.  After a failure that was
   dear, no entry is looked for nearby; after a very dear one, the further off the more
   all failures have cost that samples have not made up for.  */
#define DEAR (BUDGET / 32)
#define VERY_DEAR (BUDGET / 4)
#define WASTE_OF_BYTE 32
#define SAMPLE_WORTH 100

/* Rows are filed by stretches of so many bytes.  Past the limit all are forgotten.  */
#define STRETCH_SIZE 128
#define ROW_LIMIT (1 << 20)

/* The values of a deriver's FUNCTIONS.  */
enum
{
  READ = 1,
  TOO_LARGE
};

struct search
{
  struct deriver *deriver;
  struct code code;
  /* That of the attempt in hand.  */
  uint64_t entry_vaddr;
};

static uint64_t
stretch_key (const struct binary *binary, uint64_t vaddr)
{
  return binary->key + vaddr / STRETCH_SIZE;
}

/* Return the row that covers VADDR in BINARY, or NULL.  */
static const struct derived_row *
find_row (const struct deriver *deriver, const struct binary *binary,
	  uint64_t vaddr)
{
  uint64_t at = vaddr % STRETCH_SIZE;
  for (uint32_t i
       = map_get_index (&deriver->stretches, stretch_key (binary, vaddr));
       i != MAP_ABSENT; i = deriver->rows.items[i].previous)
    if (at >= deriver->rows.items[i].start && at < deriver->rows.items[i].end)
      return &deriver->rows.items[i];
  return NULL;
}

/* Give the SIZE bytes at VADDR the rule NUMBER.  */
static void
add_rows (struct search *search, uint64_t vaddr, uint64_t size,
	  uint32_t number)
{
  struct deriver *deriver = search->deriver;
  const struct binary *binary = search->code.binary;
  while (size != 0)
    {
      uint64_t key = stretch_key (binary, vaddr);
      uint16_t start = vaddr % STRETCH_SIZE;
      uint16_t end = (uint16_t) MIN (start + size, STRETCH_SIZE);
      uint32_t last = map_get_index (&deriver->stretches, key);
      if (last != MAP_ABSENT && deriver->rows.items[last].rule == number
	  && deriver->rows.items[last].end == start)
	deriver->rows.items[last].end = end;
      else
	{
	  map_put_index (&deriver->stretches, key,
			 (uint32_t) deriver->rows.count);
	  VECTOR_ADD (&deriver->rows, start, end, number, last);
	}
      vaddr += end - start;
      size -= end - start;
    }
}

static void
take_rule (void *context, uint64_t vaddr, uint64_t size, struct rule rule)
{
  struct search *search = context;
  struct deriver *deriver = search->deriver;
  if (find_row (deriver, search->code.binary, vaddr) != NULL)
    return;
  if (rule.kind == RULE_DERIVED)
    {
      rule.is_entry_known = search->code.range.size != 0;
      rule.entry_vaddr = (uint32_t) search->entry_vaddr;
    }
  add_rows (search, vaddr, size,
	    intern_add (&deriver->rules, &rule, sizeof rule));
}

/* Read the function at ENTRY_VADDR; if that is a guess, only if it leads to the
   address of the search in CONTEXT.  */
static enum entries_result
attempt (void *context, uint64_t entry_vaddr)
{
  struct search *search = context;
  struct code *code = &search->code;
  AUTO (blocks_clear) struct blocks blocks = { 0 };
  search->entry_vaddr = entry_vaddr;
  blocks_find (&blocks, code, entry_vaddr);
  bool covers = blocks_cover (&blocks, code->vaddr);
  if (code->budget > 0 && (code->range.size != 0 || covers))
    paths_derive (code, &blocks, (struct paths_sink){ take_rule, search });
  return find_row (search->deriver, code->binary, code->vaddr) != NULL
	     ? ENTRIES_FOUND
	 : covers ? ENTRIES_UNPROVEN
		  : ENTRIES_ELSEWHERE;
}

static void
give_up_near (struct deriver *deriver, const struct binary *binary,
	      uint64_t vaddr, int64_t cost)
{
  int64_t reach = cost >= VERY_DEAR ? deriver->waste / WASTE_OF_BYTE / 2 : 0;
  for (int64_t at = -reach; cost >= DEAR && at <= reach; at += STRETCH_SIZE)
    *map_at (&deriver->hopeless, stretch_key (binary, vaddr + at)) = true;
}

/* Look for the rule of VADDR in the function of RANGE or, if that is empty, in
   whichever seems to hold it.  Return what a failure cost.  */
static int64_t
search_for (struct deriver *deriver, struct binary *binary, uint64_t vaddr,
	    struct fde_range range)
{
  struct search search = {
    deriver, { binary, deriver->capstone, vaddr, range, .budget = BUDGET }, 0
  };
  bool is_found = range.size != 0
		      ? attempt (&search, range.vaddr) == ENTRIES_FOUND
		      : entries_try (&search.code, attempt, &search);
  int64_t cost = is_found ? 0 : BUDGET - search.code.budget;
  deriver->waste += cost;
  code_clear (&search.code);
  return cost;
}

static void
read_function (struct deriver *deriver, struct binary *binary, uint64_t vaddr)
{
  struct fde_range range = { 0 };
  const struct symbol *symbol = symtab_find (symbols_of (binary), vaddr);
  if (symbol != NULL && code_is_function (symbol))
    range = (struct fde_range){ symbol->vaddr, symbol->size };
  else if (symbol == NULL || symbol->size_is_guess)
    cfi_range (binary_cfi (binary), vaddr, &range);

  /* What a function's entry does not lead to may be a subroutine of its own.  */
  uint64_t key = binary->key + range.vaddr;
  if (range.size != 0 && map_get (&deriver->functions, key) == 0)
    *map_at (&deriver->functions, key)
	= search_for (deriver, binary, vaddr, range) >= VERY_DEAR ? TOO_LARGE
								  : READ;
  if (find_row (deriver, binary, vaddr) == NULL
      && (range.size == 0 || map_get (&deriver->functions, key) == READ)
      && map_get (&deriver->hopeless, stretch_key (binary, vaddr)) == 0)
    {
      int64_t cost
	  = search_for (deriver, binary, vaddr, (struct fde_range){ 0 });
      give_up_near (deriver, binary, vaddr, cost);
    }
}

static void
forget (struct deriver *deriver)
{
  map_clear (&deriver->stretches);
  map_clear (&deriver->functions);
  map_clear (&deriver->hopeless);
  intern_clear (&deriver->rules);
  deriver->rows.count = 0;
}

bool
derive_rule (struct deriver *deriver, struct binary *binary, uint64_t vaddr,
	     struct rule *rule)
{
  if (deriver->arch == NULL && binary->arch->word_size == 8)
    {
      deriver->arch = binary->arch;
      deriver->capstone = effects_begin (binary->arch);
    }
  if (deriver->capstone == NULL || binary->arch != deriver->arch)
    return false;

  if (deriver->rows.count > ROW_LIMIT)
    forget (deriver);
  if (find_row (deriver, binary, vaddr) == NULL)
    read_function (deriver, binary, vaddr);
  const struct derived_row *row = find_row (deriver, binary, vaddr);
  if (row == NULL)
    return false;
  memcpy (rule, deriver->rules.entries.items[row->rule].bytes, sizeof *rule);
  return true;
}

void
derive_count_sample (struct deriver *deriver)
{
  deriver->waste -= MIN (deriver->waste, SAMPLE_WORTH);
}

bool
derive_lacks_capstone (const struct deriver *deriver)
{
  return deriver->arch != NULL && deriver->capstone == NULL;
}

void
derive_clear (struct deriver *deriver)
{
  forget (deriver);
  free (deriver->rows.items);
  effects_end (deriver->capstone);
}
