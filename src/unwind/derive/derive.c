/* Rules that are derived from the instructions of a function.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/derive.h"

#include "cfi/cfi.h"
#include "store/symbols.h"
#include "unwind/derive/entries.h"
#include "unwind/derive/paths.h"

/* The instructions that may be followed or run for one address, which takes some
   tens of milliseconds.  */
#define BUDGET 1000000

/* Rows are filed by stretches of so many bytes.  Past the limit all are forgotten.  */
#define STRETCH_SIZE 128
#define ROW_LIMIT (1 << 20)

#define NO_RULE UINT32_MAX

struct search
{
  struct deriver *deriver;
  struct code code;
};

static uint64_t
stretch_key (const struct binary *binary, uint64_t vaddr)
{
  return binary->key + vaddr / STRETCH_SIZE;
}

/* Return the earliest row that covers VADDR in BINARY, or NULL.  */
static const struct derived_row *
find_row (const struct deriver *deriver, const struct binary *binary,
	  uint64_t vaddr)
{
  const struct derived_row *found = NULL;
  uint64_t at = vaddr % STRETCH_SIZE;
  for (uint32_t i
       = map_get_index (&deriver->stretches, stretch_key (binary, vaddr));
       i != MAP_ABSENT; i = deriver->rows.items[i].previous)
    if (at >= deriver->rows.items[i].start && at < deriver->rows.items[i].end)
      found = &deriver->rows.items[i];
  return found;
}

/* Give the SIZE bytes at VADDR the rule NUMBER, unless they have one.  */
static void
add_rows (struct search *search, uint64_t vaddr, uint64_t size,
	  uint32_t number)
{
  struct deriver *deriver = search->deriver;
  const struct binary *binary = search->code.binary;
  if (number != NO_RULE && find_row (deriver, binary, vaddr) != NULL)
    return;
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
take_rule (void *context, uint64_t vaddr, uint64_t size,
	   const struct rule *rule)
{
  struct search *search = context;
  add_rows (search, vaddr, size,
	    intern_add (&search->deriver->rules, rule, sizeof *rule));
}

/* Read the function at ENTRY_VADDR; if that is a guess, only if it leads to the
   address of the search in CONTEXT.  Return whether that has a rule now.  */
static bool
attempt (void *context, uint64_t entry_vaddr)
{
  struct search *search = context;
  struct code *code = &search->code;
  AUTO (blocks_clear) struct blocks blocks = { 0 };
  blocks_find (&blocks, code, entry_vaddr);
  if (code->budget > 0
      && (code->range.size != 0 || blocks_cover (&blocks, code->vaddr)))
    paths_derive (code, &blocks, (struct paths_sink){ take_rule, search });
  return find_row (search->deriver, code->binary, code->vaddr) != NULL;
}

static void
read_function (struct deriver *deriver, struct binary *binary, uint64_t vaddr)
{
  const struct code fresh
      = { binary, deriver->capstone, vaddr, .budget = BUDGET };
  struct search search = { deriver, fresh };
  struct fde_range *range = &search.code.range;
  const struct symbol *symbol = symtab_find (symbols_of (binary), vaddr);
  if (symbol != NULL && code_is_function (symbol))
    *range = (struct fde_range){ symbol->vaddr, symbol->size };
  else if (symbol == NULL || symbol->size_is_guess)
    cfi_range (binary_cfi (binary), vaddr, range);

  /* A function is read once.  What it does not lead to may be its subroutine.  */
  bool is_found
      = range->size != 0
	&& (*map_at (&deriver->functions, binary->key + range->vaddr))++ == 0
	&& attempt (&search, range->vaddr);
  code_clear (&search.code);
  search.code = fresh;

  /* A dear failure is not repeated for the instructions nearby.  */
  if (!is_found && !entries_try (&search.code, attempt, &search)
      && search.code.budget < BUDGET - BUDGET / 32)
    add_rows (&search, vaddr - vaddr % STRETCH_SIZE, STRETCH_SIZE, NO_RULE);
  code_clear (&search.code);
}

static void
forget (struct deriver *deriver)
{
  map_clear (&deriver->stretches);
  map_clear (&deriver->functions);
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
  if (row == NULL || row->rule == NO_RULE)
    return false;
  memcpy (rule, deriver->rules.entries.items[row->rule].bytes, sizeof *rule);
  return true;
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
