/* One made-up address space for all the objects of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_LAYOUT_H
#define OUTPUT_LAYOUT_H 1

#include "profile/profile.h"

/* What mmap would have made of a segment: whole pages.  */
struct layout_mapping
{
  uint64_t start;
  uint64_t size;
  uint64_t offset;
  uint32_t object;
};

struct layout_object
{
  /* What to add to its addresses.  */
  uint64_t bias;
  /* Its run in MAPPINGS.  Marks and unknown code have none.  */
  uint32_t first_mapping;
  uint32_t mapping_count;
};

/* Other tools expect the addresses of one process, where no two objects
   overlap.  The main program's mappings come first.  */
struct layout
{
  struct layout_object *objects;
  VECTOR (struct layout_mapping) mappings;
};

extern void layout_begin (struct layout *layout,
			  const struct profile *profile);
extern void layout_end (struct layout *layout);

/* Return the index of the mapping that holds AT, or PROFILE_NONE.  */
extern uint32_t layout_find (const struct layout *layout,
			     const struct location *at);

#endif
