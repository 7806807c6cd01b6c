/* The executable mappings of one process.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "track/maps.h"

#include <string.h>

/* Return how many mappings start above PC.  */
static size_t
count_above (const struct maps *maps, uint64_t pc)
{
  size_t low = 0;
  for (size_t high = maps->all.count; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (maps->all.items[middle].start_pc > pc)
	low = middle + 1;
      else
	high = middle;
    }
  return low;
}

struct mapping *
maps_find (const struct maps *maps, uint64_t pc)
{
  size_t at = count_above (maps, pc);
  return at < maps->all.count && pc < maps->all.items[at].end_pc
	     ? &maps->all.items[at]
	     : NULL;
}

bool
maps_insert (struct maps *maps, const struct mapping *mapping)
{
  VECTOR_RESERVE (&maps->all, maps->all.count + 2);
  struct mapping *all = maps->all.items;
  size_t first = count_above (maps, mapping->end_pc - 1);
  size_t end = first;
  while (end < maps->all.count && all[end].end_pc > mapping->start_pc)
    end++;

  /* What sticks out on either side stays.  */
  struct mapping pieces[3];
  size_t count = 0;
  if (first < end && all[first].end_pc > mapping->end_pc)
    {
      pieces[count] = all[first];
      pieces[count].offset += mapping->end_pc - all[first].start_pc;
      pieces[count++].start_pc = mapping->end_pc;
    }
  pieces[count++] = *mapping;
  if (first < end && all[end - 1].start_pc < mapping->start_pc)
    {
      pieces[count] = all[end - 1];
      pieces[count++].end_pc = mapping->start_pc;
    }

  memmove (all + first + count, all + end,
	   (maps->all.count - end) * sizeof *all);
  memcpy (all + first, pieces, count * sizeof *all);
  maps->all.count = maps->all.count - (end - first) + count;
  return first < end;
}

void
maps_copy (struct maps *to, const struct maps *from)
{
  if (from->all.count == 0)
    return;
  VECTOR_RESERVE (&to->all, from->all.count);
  memcpy (to->all.items, from->all.items,
	  from->all.count * sizeof (struct mapping));
  to->all.count = from->all.count;
}

void
maps_clear (struct maps *maps)
{
  free (maps->all.items);
  *maps = (struct maps){ 0 };
}
