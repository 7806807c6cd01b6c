/* One made-up address space for all the objects of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/layout.h"

#include "output/program.h"
#include "util/alloc.h"
#include "util/sort.h"

#define PAGE ((uint64_t) 4096)

/* Objects are moved to round addresses from here up, as libraries are.  */
#define FIRST_FREE ((uint64_t) 1 << 32)
#define GRID ((uint64_t) 1 << 24)

static void
add_mapping (struct layout *layout, uint32_t object, struct segment segment)
{
  uint64_t lead
      = segment.offset >= segment.vaddr % PAGE ? segment.vaddr % PAGE : 0;
  VECTOR_ADD (&layout->mappings, segment.vaddr - lead,
	      (lead + segment.size + PAGE - 1) / PAGE * PAGE,
	      segment.offset - lead, object);
}

/* Return one segment that spans the locations of OBJECT, which has some.  */
static struct segment
span_of (const struct object *object)
{
  uint64_t low = UINT64_MAX;
  uint64_t high = 0;
  MAP_FOREACH (slot, &object->locations)
    {
      low = MIN (slot->key, low);
      high = MAX (slot->key, high);
    }
  low -= low % PAGE;
  return (struct segment){ low, high - low + 1, 0 };
}

/* Map the object INDEX at *FREE_ADDRESS, and advance that.  */
static void
place (struct layout *layout, const struct profile *profile, uint32_t index,
       uint64_t *free_address)
{
  const struct object *object = &profile->objects.items[index];
  if (!object_has_addresses (object) || object->locations.count == 0)
    return;
  size_t first = layout->mappings.count;
  VECTOR_FOREACH (segment, &object->segments)
    add_mapping (layout, index, *segment);
  if (object->segments.count == 0)
    add_mapping (layout, index, span_of (object));

  /* The kernel stays in its half, and so does a program at a fixed address if
     it is the first.  */
  struct layout_mapping *mappings = layout->mappings.items;
  const struct layout_mapping *last = &mappings[layout->mappings.count - 1];
  uint64_t low = mappings[first].start;
  uint64_t end = last->start + last->size;
  uint64_t bias = 0;
  if (object->kind == OBJECT_KERNEL
	  ? low <= INT64_MAX
	  : first != 0 || low == mappings[0].offset || end > FIRST_FREE)
    {
      bias = *free_address - low / GRID * GRID;
      *free_address = ((end + bias) / GRID + 1) * GRID;
    }
  for (size_t i = first; i < layout->mappings.count; i++)
    mappings[i].start += bias;
  layout->objects[index]
      = (struct layout_object){ bias, (uint32_t) first,
				(uint32_t) (layout->mappings.count - first) };
}

void
layout_begin (struct layout *layout, const struct profile *profile)
{
  *layout = (struct layout){ .objects = xcalloc (profile->objects.count,
						 sizeof *layout->objects) };
  uint64_t free_address = FIRST_FREE;
  uint32_t program = program_main (profile);
  if (program != PROFILE_NONE)
    place (layout, profile, program, &free_address);
  for (uint32_t i = 0; i < profile->objects.count; i++)
    if (i != program)
      place (layout, profile, i, &free_address);
}

void
layout_end (struct layout *layout)
{
  free (layout->objects);
  free (layout->mappings.items);
}

uint32_t
layout_find (const struct layout *layout, const struct location *at)
{
  const struct layout_object *object = &layout->objects[at->object];
  if (object->mapping_count == 0)
    return PROFILE_NONE;
  const struct layout_mapping *mappings
      = &layout->mappings.items[object->first_mapping];
  uint64_t pc = at->vaddr + object->bias;
  size_t rank
      = sort_rank (mappings, object->mapping_count, sizeof *mappings, pc);
  return rank != 0 && pc - mappings[rank - 1].start < mappings[rank - 1].size
	     ? object->first_mapping + (uint32_t) rank - 1
	     : PROFILE_NONE;
}
