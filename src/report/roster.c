/* The functions of a profile and its baseline, under one set of numbers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/roster.h"

static void
pair_up (struct roster *roster, const struct section *section)
{
  const struct profile *const *profiles = section->profiles;
  AUTO (pairing_end) struct pairing pairing;
  pairing_begin (&pairing, profiles[BEFORE], profiles[AFTER]);
  roster->difference
      = (struct difference){ .profiles = { profiles[BEFORE], profiles[AFTER] },
			     .functions = { pairing.functions[BEFORE].items,
					    pairing.functions[AFTER].items } };
  for (int side = AFTER; side >= BEFORE; side--)
    {
      roster->numbers[side] = difference_match (&roster->difference, side);
      for (size_t i = 0; i < profiles[side]->functions.count; i++)
	if (roster->numbers[side][i] == roster->entries.count)
	  {
	    struct function function = profiles[side]->functions.items[i];
	    function.name = function.linkage_name
		= roster->difference.changes.items[roster->entries.count].name;
	    function.file = NULL;
	    VECTOR_ADD (&roster->entries, profiles[side],
			.function = function);
	  }
    }
}

static int
compare_entries (const void *first, const void *second)
{
  const struct roster_entry *a = first;
  const struct roster_entry *b = second;
  int order = strcmp (a->function.name, b->function.name);
  order = order
	      ?: strcmp (a->profile->objects.items[a->function.object].path,
			 b->profile->objects.items[b->function.object].path);
  order = order ?: strcmp (a->function.linkage_name, b->function.linkage_name);
  return (order ?: COMPARE (a->function.scope, b->function.scope))
	     ?: COMPARE (a->arrival, b->arrival);
}

/* Numbers break ties, so the order in which a profile was built must not show in them.  */
static void
renumber (struct roster *roster, const struct section *section)
{
  for (uint32_t i = 0; i < roster->entries.count; i++)
    roster->entries.items[i].arrival = i;
  VECTOR_SORT (&roster->entries, compare_entries);
  AUTO_FREE uint32_t *numbers
      = xcalloc (roster->entries.count, sizeof *numbers);
  for (uint32_t i = 0; i < roster->entries.count; i++)
    numbers[roster->entries.items[i].arrival] = i;
  for (int side = AFTER; side >= BEFORE && roster->numbers[side] != NULL;
       side--)
    for (size_t i = 0; i < section->profiles[side]->functions.count; i++)
      roster->numbers[side][i] = numbers[roster->numbers[side][i]];
}

static void
list_all (struct roster *roster, const struct profile *profile)
{
  roster->numbers[AFTER]
      = xcalloc (profile->functions.count, sizeof (uint32_t));
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      roster->numbers[AFTER][i] = i;
      VECTOR_ADD (&roster->entries, profile,
		  .function = profile->functions.items[i]);
    }
}

void
roster_begin (struct roster *roster, const struct section *section)
{
  *roster = (struct roster){ 0 };
  if (section_compares (section))
    pair_up (roster, section);
  else
    list_all (roster, section->profiles[AFTER]);
  renumber (roster, section);
}

void
roster_end (struct roster *roster)
{
  free (roster->numbers[BEFORE]);
  free (roster->numbers[AFTER]);
  free (roster->entries.items);
  difference_end (&roster->difference);
}
