/* Giving a function one name in two profiles, whichever release wrote each.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/pairing.h"

#include "analysis/difference.h"
#include "elf/demangle.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/sort.h"

/* In place of a function, for code that the other profile gives to several.  */
#define SEVERAL (PROFILE_NONE - 1)

/* Return the object of PROFILE that is the same build as OBJECT, or NULL.  */
static const struct object *
same_build (const struct profile *profile, const struct object *object)
{
  VECTOR_FOREACH (other, &profile->objects)
    if (object->build_id != NULL && other->build_id != NULL
	&& strcmp (other->build_id, object->build_id) == 0)
      return other;
  return NULL;
}

/* Return the vaddr after which the nameless FUNCTION is called, or UINT64_MAX.  */
static uint64_t
start_of (const struct function *function)
{
  const char *plus = strrchr (function->name, '+');
  return plus != NULL && startswith (plus, "+0x")
	     ? strtoull (plus + 1, NULL, 16)
	     : UINT64_MAX;
}

/* What a profile knows of the code of one of its objects.  */
struct layout
{
  const struct profile *profile;
  const struct object *object;
  /* From the vaddr of each named location to its real function, sorted.  */
  VECTOR (struct sort_pair) functions;
};

/* Return the function that LAYOUT shows to hold VADDR, or PROFILE_NONE.  Nameless
   code is in one piece from its start, which its file, if we have that, tells even
   beyond the last sample.  */
static uint32_t
holder_of (const struct layout *layout, uint64_t vaddr)
{
  const struct function *all = layout->profile->functions.items;
  const struct sort_pair *known = layout->functions.items;
  if (known == NULL)
    return PROFILE_NONE;
  size_t rank = SORT_RANK_IN (&layout->functions, vaddr);
  if (rank != 0 && known[rank - 1].key == vaddr)
    return (uint32_t) known[rank - 1].index;
  if (rank < layout->functions.count && all[known[rank].index].is_nameless
      && start_of (&all[known[rank].index]) <= vaddr)
    return (uint32_t) known[rank].index;
  if (layout->object->binary == NULL)
    return PROFILE_NONE;

  AUTO (symbols_name_free) struct symbol_name name;
  symbols_name (layout->object->binary, vaddr, &name);
  for (size_t i = rank - (rank != 0); i <= rank && i < layout->functions.count;
       i++)
    if (strcmp (all[known[i].index].linkage_name, name.linkage_name) == 0)
      return (uint32_t) known[i].index;
  return PROFILE_NONE;
}

/* Note in HOLDERS, for each nameless function of OBJECT in PROFILE, the function of
   OTHER that holds its code.  */
static void
find_holders (const struct profile *profile, const struct object *object,
	      const struct profile *other, uint32_t *holders)
{
  struct layout layout = { other, .object = same_build (other, object) };
  if (layout.object == NULL)
    return;
  MAP_FOREACH (slot, &layout.object->locations)
    if (other->locations.items[map_index_in (slot->value)].frame_count != 0)
      VECTOR_ADD (&layout.functions, slot->key,
		  profile_real_function (other, map_index_in (slot->value)));
  SORT_VECTOR (&layout.functions);

  MAP_FOREACH (slot, &object->locations)
    {
      uint32_t location = map_index_in (slot->value);
      if (profile->locations.items[location].frame_count == 0
	  || !profile_function_at (profile, location)->is_nameless)
	continue;
      uint32_t *known = &holders[profile_real_function (profile, location)];
      uint32_t holder = holder_of (&layout, slot->key);
      if (holder != PROFILE_NONE)
	*known = *known == PROFILE_NONE || *known == holder ? holder : SEVERAL;
    }
  free (layout.functions.items);
}

/* Make each nameless function of SIDE the one that holds it in the same build on
   the other side, if that has a name or starts sooner.  */
static void
pair_nameless (struct pairing *pairing, int side)
{
  const struct profile *profile = pairing->profiles[side];
  const struct profile *other = pairing->profiles[!side];
  size_t count = profile->functions.count;
  AUTO_FREE uint32_t *holders = xcalloc (count, sizeof *holders);
  for (size_t i = 0; i < count; i++)
    holders[i] = PROFILE_NONE;
  VECTOR_FOREACH (object, &profile->objects)
    find_holders (profile, object, other, holders);

  for (size_t i = 0; i < count; i++)
    {
      if (holders[i] >= SEVERAL)
	continue;
      struct function *function = &pairing->functions[side].items[i];
      const struct function *holder = &other->functions.items[holders[i]];
      uint64_t start = start_of (function);
      if (start == UINT64_MAX
	  || (holder->is_nameless && start_of (holder) >= start))
	continue;
      function->name = holder->name;
      function->linkage_name = holder->linkage_name;
    }
}

/* Give the functions of one linkage name the last name that is not just that.  All
   names become those of PAIRING, so that equal ones have equal addresses.  */
static void
pair_by_linkage (struct pairing *pairing)
{
  AUTO (map_clear) struct map shown = { 0 };
  for (int side = BEFORE; side <= AFTER; side++)
    VECTOR_FOREACH (function, &pairing->functions[side])
      {
	function->name = intern_string (&pairing->names, function->name);
	function->linkage_name
	    = intern_string (&pairing->names, function->linkage_name);
	if (function->name != function->linkage_name)
	  *map_at (&shown, (uintptr_t) function->linkage_name)
	      = (uintptr_t) function->name;
      }
  for (int side = BEFORE; side <= AFTER; side++)
    VECTOR_FOREACH (function, &pairing->functions[side])
      function->name
	  = map_get_pointer (&shown, (uintptr_t) function->linkage_name)
		?: function->name;
}

/* The overloads and instances of C++ and Rust count together, since a build may
   change their linkage names, and DWARF may lack them.  */
static bool
may_stand_apart (const struct function *function)
{
  return function->name != function->linkage_name
	 && !demangle_is_mangled (function->linkage_name);
}

#define ON_BOTH_SIDES (1U << BEFORE | 1U << AFTER)

/* Give namesakes their full names.  If each build has one that the other lacks, the
   compiler may have numbered them anew, and they stay together.  */
static void
part_namesakes (struct pairing *pairing)
{
  /* By linkage name, the sides that have it.  By name, its first linkage name, whether
     it has another, and the sides that have one of their own.  */
  AUTO (map_clear) struct map sides = { 0 };
  AUTO (map_clear) struct map first = { 0 };
  AUTO (map_clear) struct map has_several = { 0 };
  AUTO (map_clear) struct map unpaired = { 0 };
  for (int side = BEFORE; side <= AFTER; side++)
    VECTOR_FOREACH (function, &pairing->functions[side])
      if (may_stand_apart (function))
	{
	  *map_at (&sides, (uintptr_t) function->linkage_name) |= 1U << side;
	  uint64_t *known = map_at (&first, (uintptr_t) function->name);
	  if (*known == 0)
	    *known = (uintptr_t) function->linkage_name;
	  else if (*known != (uintptr_t) function->linkage_name)
	    *map_at (&has_several, (uintptr_t) function->name) = true;
	}

  for (int side = BEFORE; side <= AFTER; side++)
    VECTOR_FOREACH (function, &pairing->functions[side])
      if (map_get (&has_several, (uintptr_t) function->name) != 0
	  && map_get (&sides, (uintptr_t) function->linkage_name) == 1U << side
	  && same_build (
		 pairing->profiles[!side],
		 &pairing->profiles[side]->objects.items[function->object])
		 == NULL)
	*map_at (&unpaired, (uintptr_t) function->name) |= 1U << side;

  for (int side = BEFORE; side <= AFTER; side++)
    VECTOR_FOREACH (function, &pairing->functions[side])
      if (may_stand_apart (function)
	  && map_get (&has_several, (uintptr_t) function->name) != 0
	  && map_get (&unpaired, (uintptr_t) function->name) != ON_BOTH_SIDES)
	{
	  AUTO_FREE char *full
	      = demangle_in_full (function->linkage_name, function->name);
	  function->name = intern_string (&pairing->names, full);
	}
}

void
pairing_begin (struct pairing *pairing, const struct profile *before,
	       const struct profile *after)
{
  *pairing = (struct pairing){ .profiles = { before, after } };
  for (int side = BEFORE; side <= AFTER; side++)
    {
      VECTOR_FOREACH (function, &pairing->profiles[side]->functions)
	VECTOR_PUSH (&pairing->functions[side], *function);
      pair_nameless (pairing, side);
    }
  pair_by_linkage (pairing);
  part_namesakes (pairing);
}

void
pairing_end (struct pairing *pairing)
{
  free (pairing->functions[BEFORE].items);
  free (pairing->functions[AFTER].items);
  intern_clear (&pairing->names);
}
