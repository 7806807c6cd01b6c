/* Finding and checking the entries of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CFI_FDE_H
#define CFI_FDE_H 1

#include "util/cursor.h"
#include "util/vector.h"

/* The code that one FDE describes.  */
struct fde_range
{
  uint64_t vaddr;
  uint64_t size;
};

struct cie
{
  /* In its section; UINT64_MAX for none.  */
  uint64_t offset;
  unsigned encoding;
  bool has_augmentation_data;
  /* Whether it has more to say than an encoding and exception handlers.  */
  bool is_special;
  unsigned return_column;
  uint64_t code_alignment;
  int64_t data_alignment;
  struct cursor instructions;
};

struct fde
{
  struct fde_range range;
  /* Valid until the next search of its section.  */
  const struct cie *cie;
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
  struct cie cies[2];
};

/* Prepare SECTION for searches.  Afterwards libdw may be shown its header
   only if TABLE_COUNT is not zero.  Its bytes may move until the first search.
   Release it with fde_clear.  */
extern void fde_index (struct fde_section *section);
extern void fde_clear (struct fde_section *section);

/* Fill *FDE from the one that covers VADDR, if there is one.  */
extern bool fde_find (struct fde_section *section, uint64_t vaddr,
		      struct fde *fde);

/* A search waits for memory so many times.  For many addresses it pays to ask for what
   each STAGE reads for all of them, and then for the next.  */
#define FDE_STAGES 3
extern void fde_prefetch (const struct fde_section *section, uint64_t vaddr,
			  unsigned stage);

/* Return whether FDE is safe to give to libdw.  */
extern bool fde_is_harmless (const struct fde_section *section,
			     const struct fde *fde);

#endif
