/* Finding and checking the entries of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "binary/fde.h"

#include <dwarf.h>

#include "util/cursor.h"
#include "util/sort.h"

#define REGISTER_LIMIT 256
#define NESTING_LIMIT 64
#define ENTRY_LIMIT (1 << 20)

/* Version 1, a 4-byte count and 4-byte entries: what all linkers write.  */
#define TABLE_START 12
#define TABLE_ENCODING (DW_EH_PE_datarel | DW_EH_PE_sdata4)

/* The operands of each instruction: a register, a number, a block, an
   address, or so many bytes.  */
static const char *const operands[64] = {
  [DW_CFA_nop] = "",
  [DW_CFA_set_loc] = "a",
  [DW_CFA_advance_loc1] = "1",
  [DW_CFA_advance_loc2] = "2",
  [DW_CFA_advance_loc4] = "4",
  [DW_CFA_offset_extended] = "rn",
  [DW_CFA_restore_extended] = "r",
  [DW_CFA_undefined] = "r",
  [DW_CFA_same_value] = "r",
  [DW_CFA_register] = "rr",
  [DW_CFA_remember_state] = "",
  [DW_CFA_restore_state] = "",
  [DW_CFA_def_cfa] = "rn",
  [DW_CFA_def_cfa_register] = "r",
  [DW_CFA_def_cfa_offset] = "n",
  [DW_CFA_def_cfa_expression] = "b",
  [DW_CFA_expression] = "rb",
  [DW_CFA_offset_extended_sf] = "rn",
  [DW_CFA_def_cfa_sf] = "rn",
  [DW_CFA_def_cfa_offset_sf] = "n",
  [DW_CFA_val_offset] = "rn",
  [DW_CFA_val_offset_sf] = "rn",
  [DW_CFA_val_expression] = "rb",
  [DW_CFA_GNU_window_save] = "",
  [DW_CFA_GNU_args_size] = "n",
  [DW_CFA_GNU_negative_offset_extended] = "rn",
};

/* What an entry needs from its CIE.  */
struct common
{
  uint64_t offset;
  unsigned encoding;
  bool has_augmentation_data;
};

static uint64_t
read_encoded (const struct fde_section *section, struct cursor *cursor,
	      unsigned encoding)
{
  uint64_t value
      = (encoding & 0x70) == DW_EH_PE_pcrel ? section->vaddr + cursor->at : 0;
  unsigned format = encoding & 7;
  cursor->failed
      |= (encoding & 0x70) > DW_EH_PE_pcrel || format > DW_EH_PE_udata8;
  if (format == DW_EH_PE_uleb128)
    value += (encoding & DW_EH_PE_signed) != 0
		 ? (uint64_t) cursor_sleb (cursor)
		 : cursor_uleb (cursor);
  else if (!cursor->failed)
    {
      unsigned width = format == DW_EH_PE_absptr ? section->word_size
						 : 1U << (format - 1);
      uint64_t sign = (encoding & DW_EH_PE_signed) != 0
			  ? (uint64_t) 1 << (8 * width - 1)
			  : 0;
      value += (cursor_uint (cursor, width) ^ sign) - sign;
    }
  return section->word_size == 4 ? (uint32_t) value : value;
}

static void
skip_operand (const struct fde_section *section, struct cursor *cursor,
	      char kind, unsigned encoding)
{
  if (kind == 'r')
    {
      uint64_t number = cursor_uleb (cursor);
      cursor->failed |= number >= REGISTER_LIMIT;
    }
  else if (kind == 'n')
    cursor_uleb (cursor);
  else if (kind == 'b')
    cursor_take (cursor, cursor_uleb (cursor));
  else if (kind == 'a')
    read_encoded (section, cursor, encoding);
  else
    cursor_take (cursor, (uint64_t) (kind - '0'));
}

/* Return whether the instructions up to the end of CURSOR are harmless.  */
static bool
check_instructions (const struct fde_section *section, struct cursor *cursor,
		    unsigned encoding, bool is_common)
{
  int nesting = 0;
  while (cursor_left (cursor) != 0 && !cursor->failed)
    {
      uint8_t code = cursor_u8 (cursor);
      if ((code & 0xc0) == DW_CFA_offset)
	cursor_uleb (cursor);
      if (is_common
	  && (code >= DW_CFA_restore || code == DW_CFA_restore_extended
	      || code == DW_CFA_remember_state))
	return false;
      if (code >= COUNT_OF (operands))
	continue;

      nesting
	  += (code == DW_CFA_remember_state) - (code == DW_CFA_restore_state);
      if (operands[code] == NULL || nesting > NESTING_LIMIT)
	return false;
      for (const char *kind = operands[code]; *kind != '\0'; kind++)
	skip_operand (section, cursor, *kind, encoding);
    }
  return !cursor->failed;
}

/* Return a cursor, ending with the entry at OFFSET, for what follows its
   first field.  *COMMON is the offset of its CIE, or OFFSET if it is one.  */
static struct cursor
open_entry (const struct fde_section *section, uint64_t offset,
	    uint64_t *common)
{
  struct cursor cursor
      = cursor_over (section->data, section->size, section->big_endian);
  cursor_seek (&cursor, offset);
  uint64_t length = cursor_u32 (&cursor);
  unsigned width = length == UINT32_MAX ? 8 : 4;
  if (width == 8)
    length = cursor_u64 (&cursor);
  if (length > cursor_left (&cursor) || length > ENTRY_LIMIT)
    cursor.failed = true;
  else
    cursor.size = cursor.at + (size_t) length;

  uint64_t here = cursor.at;
  uint64_t id = cursor_uint (&cursor, width);
  if (section->is_eh)
    *common = id == 0 ? offset : here - id;
  else
    *common = id == (width == 8 ? UINT64_MAX : UINT32_MAX) ? offset : id;
  return cursor;
}

static bool
read_common (const struct fde_section *section, uint64_t offset,
	     struct common *common)
{
  uint64_t self;
  struct cursor cursor = open_entry (section, offset, &self);
  unsigned version = cursor_u8 (&cursor);
  const char *augmentation = cursor_string (&cursor);
  if (version >= 4
      && (cursor_u8 (&cursor) != section->word_size
	  || cursor_u8 (&cursor) != 0))
    return false;
  cursor_uleb (&cursor);
  cursor_sleb (&cursor);
  uint64_t return_column
      = version == 1 ? cursor_u8 (&cursor) : cursor_uleb (&cursor);

  *common = (struct common){ offset, DW_EH_PE_absptr, augmentation[0] == 'z' };
  if (common->has_augmentation_data)
    {
      uint64_t size = cursor_uleb (&cursor);
      struct cursor data = cursor;
      cursor_take (&cursor, size);
      for (augmentation++;
	   *augmentation != '\0' && strchr ("RLPS", *augmentation) != NULL;
	   augmentation++)
	if (*augmentation == 'R')
	  common->encoding = cursor_u8 (&data);
	else if (*augmentation == 'L')
	  cursor_u8 (&data);
	else if (*augmentation == 'P')
	  read_encoded (section, &data, cursor_u8 (&data) & 0x0f);
      cursor.failed |= data.failed || data.at > cursor.at;
    }
  else if (augmentation[0] != '\0' && strcmp (augmentation, "S") != 0)
    return false;
  return self == offset && return_column < REGISTER_LIMIT
	 && (common->encoding & DW_EH_PE_indirect) == 0
	 && check_instructions (section, &cursor, common->encoding, true);
}

/* Read and check the rest of an FDE.  COMMON holds the last CIE read.  */
static bool
read_entry (const struct fde_section *section, struct cursor *cursor,
	    uint64_t common_offset, struct common *common,
	    struct fde_range *range)
{
  if (cursor->failed || common_offset >= section->size
      || (common->offset != common_offset
	  && !read_common (section, common_offset, common)))
    return false;
  range->vaddr = read_encoded (section, cursor, common->encoding);
  range->size = read_encoded (section, cursor, common->encoding & 0x0f);
  if (common->has_augmentation_data)
    cursor_take (cursor, cursor_uleb (cursor));
  return check_instructions (section, cursor, common->encoding, false);
}

/* Return field FIELD, the start or the entry's address, of row INDEX.  */
static inline uint64_t
table_vaddr (const struct fde_section *section, size_t index, size_t field)
{
  struct cursor cursor
      = cursor_over (section->header + TABLE_START + 8 * index + 4 * field, 4,
		     section->big_endian);
  return section->header_vaddr
	 + (uint64_t) (int64_t) (int32_t) cursor_u32 (&cursor);
}

/* Only in a table that is strictly sorted must our search and libdw's find
   the same entry.  */
static size_t
check_table (const struct fde_section *section)
{
  if (section->header == NULL || section->header_size < TABLE_START)
    return 0;
  const unsigned char *header = section->header;
  struct cursor cursor = cursor_over (header + 8, 4, section->big_endian);
  size_t count = cursor_u32 (&cursor);
  if (header[0] != 1 || header[1] != (DW_EH_PE_pcrel | DW_EH_PE_sdata4)
      || header[2] != DW_EH_PE_udata4 || header[3] != TABLE_ENCODING
      || count > (section->header_size - TABLE_START) / 8)
    return 0;
  for (size_t i = 1; i < count; i++)
    if (table_vaddr (section, i - 1, 0) >= table_vaddr (section, i, 0))
      return 0;
  return count;
}

void
fde_index (struct fde_section *section)
{
  section->table_count = check_table (section);
  if (section->table_count != 0)
    return;

  /* Without a table libdw may come upon any entry, so all must be safe.  */
  struct common common = { .offset = UINT64_MAX };
  for (size_t offset = 0;
       offset + 4 < section->size
       && memcmp (section->data + offset, "\0\0\0", 4) != 0;)
    {
      uint64_t common_offset;
      struct fde_range range = { 0 };
      struct cursor cursor = open_entry (section, offset, &common_offset);
      if (cursor.failed
	  || (common_offset != offset
	      && !read_entry (section, &cursor, common_offset, &common,
			      &range)))
	{
	  section->ranges.count = 0;
	  return;
	}
      /* The linker leaves entries of discarded code at address zero.  */
      if (range.size != 0 && range.vaddr != 0)
	VECTOR_PUSH (&section->ranges, range);
      offset = cursor.size;
    }
  sort_by_key (section->ranges.items, section->ranges.count,
	       sizeof (struct fde_range));
}

bool
fde_find (const struct fde_section *section, uint64_t vaddr,
	  struct fde_range *range)
{
  if (section->table_count == 0)
    {
      size_t rank = sort_rank (section->ranges.items, section->ranges.count,
			       sizeof *range, vaddr);
      if (rank == 0)
	return false;
      *range = section->ranges.items[rank - 1];
      return vaddr - range->vaddr < range->size;
    }

  size_t low = 0;
  for (size_t high = section->table_count; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (table_vaddr (section, middle, 0) <= vaddr)
	low = middle + 1;
      else
	high = middle;
    }
  if (low == 0)
    return false;

  uint64_t offset = table_vaddr (section, low - 1, 1) - section->vaddr;
  uint64_t common_offset;
  struct common common = { .offset = UINT64_MAX };
  struct cursor cursor = open_entry (section, offset, &common_offset);
  return common_offset != offset
	 && read_entry (section, &cursor, common_offset, &common, range)
	 && vaddr - range->vaddr < range->size;
}
