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
	    VECTOR_ADD (&roster->entries, profiles[side], function);
	  }
    }
}

void
roster_begin (struct roster *roster, const struct section *section)
{
  const struct profile *profile = section->profiles[AFTER];
  *roster = (struct roster){ 0 };
  if (section_compares (section))
    {
      pair_up (roster, section);
      return;
    }
  roster->numbers[AFTER]
      = xcalloc (profile->functions.count, sizeof (uint32_t));
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      roster->numbers[AFTER][i] = i;
      VECTOR_ADD (&roster->entries, profile, profile->functions.items[i]);
    }
}

void
roster_end (struct roster *roster)
{
  free (roster->numbers[BEFORE]);
  free (roster->numbers[AFTER]);
  free (roster->entries.items);
  difference_end (&roster->difference);
}
