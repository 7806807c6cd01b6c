/* Finding and checking the entries of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CFI_FDE_H
#define CFI_FDE_H 1

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/cursor.h"
#include "util/vector.h"

/* The code that one entry describes.  */
struct fde_range
{
  uint64_t vaddr;
  uint64_t size;
};

/* What entries share: a CIE.  */
struct fde_common
{
  /* In its section, plus one.  */
  uint64_t place;
  unsigned encoding;
  bool has_augmentation_data;
  /* Whether it has more to say than an encoding and exception handlers.  */
  bool is_special;
  unsigned return_column;
  uint64_t code_factor;
  int64_t data_factor;
  struct cursor instructions;
};

struct fde_entry
{
  struct fde_range range;
  /* Valid until the next search of its section.  */
  const struct fde_common *common;
  struct cursor instructions;
};

struct fde_start
{
  uint64_t vaddr;
  uint64_t offset;
};

/* One section, .eh_frame or .debug_frame.  libdw neither tells the ranges of
   its entries nor bounds what they make it allocate.  Fill the first part,
   with borrowed bytes, and call fde_index.  */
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

  /* The entries of the header's search table, if that is sound; and how many
     start before each stretch of 1 << SHIFT bytes from FIRST_VADDR on.  */
  size_t table_count;
  VECTOR (uint32_t) before;
  uint64_t first_vaddr;
  unsigned shift;
  /* Otherwise all entries, sorted.  */
  VECTOR (struct fde_start) starts;
  /* Nearly all entries of a file use one of two.  The last used comes first.  */
  struct fde_common commons[2];
};

/* Prepare SECTION for searches.  Afterwards libdw may be shown its header
   only if TABLE_COUNT is not zero.  Its bytes may move until the first search.
   Release it with fde_clear.  */
extern void fde_index (struct fde_section *section);
extern void fde_clear (struct fde_section *section);

/* Fill *ENTRY from the one that covers VADDR, if there is one.  */
extern bool fde_find (struct fde_section *section, uint64_t vaddr,
		      struct fde_entry *entry);

/* Return whether ENTRY is safe to give to libdw.  */
extern bool fde_is_harmless (const struct fde_section *section,
			     const struct fde_entry *entry);

#endif
