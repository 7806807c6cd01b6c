/* Finding DIEs by the addresses that they cover.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SPANS_H
#define ELF_SPANS_H 1

#include "elf/splitunit.h"
#include "util/vector.h"

#define SPANS_NESTING_LIMIT 128

/* Some code of a unit or of a function, or the bytes of a DIE and all below.  */
struct span
{
  uint64_t start;
  uint64_t end;
  /* The highest end of this span and of those sorted before it.  */
  uint64_t reach;
  Dwarf_Die die;
};

/* All zeros is empty.  Free ITEMS to release it.  */
struct spans
{
  VECTOR (struct span);
};

enum spans_kind
{
  /* The code of the functions that are in no type or other function.  That is most of them, in
     a small part of the DIEs.  */
  SPANS_OUTER_FUNCTIONS,
  /* The code of every function, at any depth.  */
  SPANS_FUNCTIONS,
  /* The code of the calls that are inlined directly in a scope.  */
  SPANS_INLINED,
  /* The bytes below each child that has children.  */
  SPANS_CHILDREN
};

/* These two fill the empty SPANS with all that can be read, and return false if
   damage hides some.  */
extern bool spans_of_units (struct spans *spans, Dwarf *dwarf);

/* SPLIT is the split unit that SCOPE is in, or NULL.  */
extern bool spans_of_scope (struct spans *spans, enum spans_kind kind,
			    Dwarf_Die *scope, const struct splitunit *split);

/* Return the DIE of SPANS that covers ADDRESS, or NULL.  */
extern Dwarf_Die *spans_find (const struct spans *spans, uint64_t address);

#endif
