/* Finding and checking the entries of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef BINARY_FDE_H
#define BINARY_FDE_H 1

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/vector.h"

/* The code that one entry describes.  */
struct fde_range
{
  uint64_t vaddr;
  uint64_t size;
};

/* One section, .eh_frame or .debug_frame.  libdw interprets the entries, but
   it neither tells their ranges nor bounds what they make it allocate.  Fill
   the first part, with borrowed bytes, and call fde_index.  */
struct fde_section
{
  const unsigned char *data;
  size_t size;
  uint64_t vaddr;
  bool is_eh;
  unsigned word_size;
  bool big_endian;
  /* The contents of .eh_frame_hdr, or NULL.  */
  const unsigned char *header;
  size_t header_size;
  uint64_t header_vaddr;

  /* The entries of the header's search table, if that is sound.  */
  size_t table_count;
  /* Otherwise all entries, sorted; free its items.  */
  VECTOR (struct fde_range) ranges;
};

/* Prepare SECTION for searches.  Afterwards libdw may be shown its header
   only if TABLE_COUNT is not zero.  */
extern void fde_index (struct fde_section *section);

/* Fill *RANGE from the entry that covers VADDR.  Return false if there is
   none that is safe to give to libdw.  */
extern bool fde_find (const struct fde_section *section, uint64_t vaddr,
		      struct fde_range *range);

#endif
