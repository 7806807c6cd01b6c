/* The executable mappings of one process.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TRACK_MAPS_H
#define TRACK_MAPS_H 1

#include "store/binary.h"

struct mapping
{
  uint64_t start_pc;
  uint64_t end_pc;
  /* In the file, of START_PC.  */
  uint64_t offset;
  /* Borrowed; NULL for code that has no ELF file.  */
  struct binary *binary;
  /* Samples before this time may belong to whatever was here earlier.  */
  uint64_t valid_from;
  /* Whether the memory is not the file's, but was seen to hold its code.  */
  bool is_copy;
};

static inline bool
maps_has_file (const struct mapping *mapping)
{
  return mapping->binary != NULL && mapping->binary->kind != BINARY_MISSING;
}

/* Mappings without overlaps.  All zeros is the empty set; release it with
   maps_clear.  */
struct maps
{
  struct maps_node *root;
};

static inline bool
maps_is_empty (const struct maps *maps)
{
  return maps->root == NULL;
}

/* Return whether one is a copy of the other, and neither has changed since.  */
static inline bool
maps_are_same (const struct maps *a, const struct maps *b)
{
  return a->root == b->root;
}

/* Add MAPPING, which is not empty, in place of whatever it overlaps.  Return
   whether there was anything.  */
extern bool maps_insert (struct maps *maps, const struct mapping *mapping);

/* Return the mapping that holds PC, valid until MAPS changes, or NULL.  Copies
   share their mappings, so change none but the one just inserted.  */
extern struct mapping *maps_find (const struct maps *maps, uint64_t pc);

/* Return the mapping above PREVIOUS, or the lowest for NULL; NULL at the end.  */
extern const struct mapping *maps_next (const struct maps *maps,
					const struct mapping *previous);

/* Return the lowest mapping that has a part from START_PC to END_PC, or NULL.  */
extern const struct mapping *maps_overlap (const struct maps *maps,
					   uint64_t start_pc, uint64_t end_pc);

/* Make TO, which is empty, a copy of FROM, in constant time.  */
extern void maps_copy (struct maps *to, const struct maps *from);
extern void maps_clear (struct maps *maps);

#endif
