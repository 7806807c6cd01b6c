/* Finding DIEs by the addresses that they cover.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/spans.h"

#include <dwarf.h>

#include "util/sort.h"

/* How many spans may lie inside another without hiding it.  */
#define OVERLAP_LIMIT 256

/* A pass over some DIEs, in the order of the file, that collects SPANS.  */
struct walk
{
  struct spans *spans;
  /* NULL unless they are of a split unit.  */
  const struct splitunit *split;
  /* The address of the last DIE seen.  */
  const void *last;
  /* Whether it cannot go on; and whether it has passed ranges that cannot be read.  */
  bool is_damaged;
  bool lacks_ranges;
};

/* Return whether the call of libdw with this RESULT has moved on to DIE.  Wrong
   links to siblings could make us see each DIE countless times.  */
static bool
step (struct walk *walk, int result, const Dwarf_Die *die)
{
  if (result < 0
      || (result == 0 && (uintptr_t) die->addr <= (uintptr_t) walk->last))
    walk->is_damaged = true;
  if (result != 0 || walk->is_damaged)
    return false;
  walk->last = die->addr;
  return true;
}

#define FOREACH_CHILD(die, walk, parent)                                   \
 for (bool is_more = step (walk, dwarf_child (parent, die), die); is_more; \
      is_more = step (walk, dwarf_siblingof (die, die), die))

static void
add_spans (struct walk *walk, Dwarf_Die *die)
{
  Dwarf_Addr base;
  struct span span = { .die = *die };
  ptrdiff_t next = 0;
  while ((next = walk->split != NULL
		     ? splitunit_ranges (walk->split, die, next, &base,
					 &span.start, &span.end)
		     : dwarf_ranges (die, next, &base, &span.start, &span.end))
	 > 0)
    /* The linker moves discarded code to address 0 or 1.  */
    if (span.start > 1 && span.end > span.start)
      VECTOR_PUSH (walk->spans, span);
  walk->lacks_ranges |= next < 0;
}

static void
sort_spans (struct spans *spans)
{
  SORT_VECTOR (spans);
  uint64_t reach = 0;
  VECTOR_FOREACH (span, spans)
    {
      reach = MAX (reach, span->end);
      span->reach = reach;
    }
}

Dwarf_Die *
spans_find (const struct spans *spans, uint64_t address)
{
  size_t rank = SORT_RANK_IN (spans, address);
  for (unsigned tries = 0; tries < OVERLAP_LIMIT && rank != 0
			   && address < spans->items[rank - 1].reach;
       tries++, rank--)
    if (address < spans->items[rank - 1].end)
      return &spans->items[rank - 1].die;
  return NULL;
}

/* Return whether DIE, which has TAG, may hold functions of this KIND.  They may be anywhere: the
   body of a lambda is inside a class inside a function.  */
static bool
may_hold_functions (Dwarf_Die *die, int tag, enum spans_kind kind)
{
  if (kind == SPANS_OUTER_FUNCTIONS)
    return tag == DW_TAG_namespace || tag == DW_TAG_module;
  return tag != DW_TAG_inlined_subroutine && tag != DW_TAG_enumeration_type
	 && dwarf_haschildren (die) > 0
	 && !(tag == DW_TAG_subprogram
	      && dwarf_hasattr (die, DW_AT_declaration));
}

/* Add the functions of this KIND with code below PARENT.  */
static void
add_functions (struct walk *walk, Dwarf_Die *parent, enum spans_kind kind,
	       unsigned depth)
{
  Dwarf_Die die;
  FOREACH_CHILD (&die, walk, parent)
  {
    /* That takes only its abbreviation.  */
    int tag = dwarf_tag (&die);
    if (tag == DW_TAG_subprogram
	&& (dwarf_hasattr (&die, DW_AT_low_pc)
	    || dwarf_hasattr (&die, DW_AT_ranges)))
      add_spans (walk, &die);
    if (depth < SPANS_NESTING_LIMIT && may_hold_functions (&die, tag, kind))
      add_functions (walk, &die, kind, depth + 1);
  }
}

/* Add the calls that are inlined directly in SCOPE.  */
static void
add_inlined (struct walk *walk, Dwarf_Die *scope, unsigned depth)
{
  Dwarf_Die die;
  FOREACH_CHILD (&die, walk, scope)
  {
    int tag = dwarf_tag (&die);
    if (tag == DW_TAG_inlined_subroutine)
      add_spans (walk, &die);
    else if (tag == DW_TAG_lexical_block && depth < SPANS_NESTING_LIMIT)
      add_inlined (walk, &die, depth + 1);
  }
}

/* Add the children of PARENT that have any, each with the bytes of those.  */
static void
add_children (struct walk *walk, Dwarf_Die *parent)
{
  struct spans *spans = walk->spans;
  Dwarf_Die die;
  FOREACH_CHILD (&die, walk, parent)
  {
    if (spans->count != 0 && spans->items[spans->count - 1].end == UINT64_MAX)
      spans->items[spans->count - 1].end = (uintptr_t) die.addr;
    if (dwarf_haschildren (&die) > 0)
      VECTOR_ADD (spans, (uintptr_t) die.addr + 1, UINT64_MAX, .die = die);
  }
}

bool
spans_of_units (struct spans *spans, Dwarf *dwarf)
{
  struct walk walk = { .spans = spans };
  Dwarf_Die die;
  int result;
  for (Dwarf_CU *unit = NULL;
       (result = dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL))
       == 0;)
    if (die.addr != NULL && dwarf_tag (&die) != DW_TAG_invalid)
      add_spans (&walk, &die);
    else
      walk.is_damaged = true;
  sort_spans (spans);
  return result > 0 && !walk.is_damaged && !walk.lacks_ranges;
}

bool
spans_of_scope (struct spans *spans, enum spans_kind kind, Dwarf_Die *scope,
		const struct splitunit *split)
{
  struct walk walk = { .spans = spans, .split = split };
  if (kind == SPANS_FUNCTIONS || kind == SPANS_OUTER_FUNCTIONS)
    add_functions (&walk, scope, kind, 0);
  else if (kind == SPANS_INLINED)
    add_inlined (&walk, scope, 0);
  else
    add_children (&walk, scope);
  sort_spans (spans);
  return !walk.is_damaged && !walk.lacks_ranges;
}
