/* Finding and checking the entries of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cfi/fde.h"

#include <dwarf.h>

#include "util/sort.h"

#define REGISTER_LIMIT 256
#define NESTING_LIMIT 64
#define ENTRY_LIMIT (1 << 20)
#define ROWS_PER_STRETCH 4

/* Most entries end within so many bytes.  */
#define ENTRY_PREFETCH 256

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
      value += (encoding & DW_EH_PE_signed) != 0 ? cursor_int (cursor, width)
						 : cursor_uint (cursor, width);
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
		    unsigned encoding, bool is_cie)
{
  int nesting = 0;
  while (cursor_left (cursor) != 0 && !cursor->failed)
    {
      uint8_t code = cursor_u8 (cursor);
      if ((code & 0xc0) == DW_CFA_offset)
	cursor_uleb (cursor);
      if (is_cie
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

/* Return a cursor, ending with the entry at OFFSET, for what follows its first
   field.  *CIE_OFFSET is the offset of its CIE, or OFFSET if it is one.  */
static struct cursor
open_entry (const struct fde_section *section, uint64_t offset,
	    uint64_t *cie_offset)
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
    *cie_offset = id == 0 ? offset : here - id;
  else
    *cie_offset = id == (width == 8 ? UINT64_MAX : UINT32_MAX) ? offset : id;
  return cursor;
}

/* dwarf_next_cfi does this too, but libdw may see only what has been
   checked.  */
static bool
read_cie (const struct fde_section *section, uint64_t offset, struct cie *cie)
{
  uint64_t self;
  struct cursor cursor = open_entry (section, offset, &self);
  unsigned version = cursor_u8 (&cursor);
  const char *augmentation = cursor_string (&cursor);
  if (version >= 4
      && (cursor_u8 (&cursor) != section->word_size
	  || cursor_u8 (&cursor) != 0))
    return false;
  uint64_t code_alignment = cursor_uleb (&cursor);
  int64_t data_alignment = cursor_sleb (&cursor);
  uint64_t return_column
      = version == 1 ? cursor_u8 (&cursor) : cursor_uleb (&cursor);

  *cie = (struct cie){ .offset = offset,
		       .encoding = DW_EH_PE_absptr,
		       .has_augmentation_data = augmentation[0] == 'z',
		       .is_special
		       = augmentation[strspn (augmentation, "zRLPB")] != '\0',
		       .return_column = (unsigned) return_column,
		       .code_alignment = code_alignment,
		       .data_alignment = data_alignment };
  if (cie->has_augmentation_data)
    {
      uint64_t size = cursor_uleb (&cursor);
      struct cursor data = cursor;
      cursor_take (&cursor, size);
      for (augmentation++;
	   *augmentation != '\0' && strchr ("RLPS", *augmentation) != NULL;
	   augmentation++)
	if (*augmentation == 'R')
	  cie->encoding = cursor_u8 (&data);
	else if (*augmentation == 'L')
	  cursor_u8 (&data);
	else if (*augmentation == 'P')
	  read_encoded (section, &data, cursor_u8 (&data) & 0x0f);
      cursor.failed |= data.failed || data.at > cursor.at;
    }
  else if (augmentation[0] != '\0' && strcmp (augmentation, "S") != 0)
    return false;
  cie->instructions = cursor;
  return self == offset && return_column < REGISTER_LIMIT
	 && (cie->encoding & DW_EH_PE_indirect) == 0
	 && check_instructions (section, &cursor, cie->encoding, true);
}

static const struct cie *
find_cie (struct fde_section *section, uint64_t offset)
{
  struct cie *recent = section->cies;
  if (offset >= section->size)
    return NULL;
  if (recent[0].offset != offset)
    {
      struct cie cie = recent[1];
      if (cie.offset != offset && !read_cie (section, offset, &cie))
	return NULL;
      recent[1] = recent[0];
      recent[0] = cie;
    }
  return &recent[0];
}

/* Read the rest of an FDE, up to its instructions.  */
static bool
read_fde (struct fde_section *section, struct cursor cursor,
	  uint64_t cie_offset, struct fde *fde)
{
  const struct cie *cie
      = cursor.failed ? NULL : find_cie (section, cie_offset);
  if (cie == NULL)
    return false;
  fde->cie = cie;
  fde->range.vaddr = read_encoded (section, &cursor, cie->encoding);
  fde->range.size = read_encoded (section, &cursor, cie->encoding & 0x0f);
  if (cie->has_augmentation_data)
    cursor_take (&cursor, cursor_uleb (&cursor));
  fde->instructions = cursor;
  return !cursor.failed;
}

bool
fde_is_harmless (const struct fde_section *section, const struct fde *fde)
{
  struct cursor cursor = fde->instructions;
  return check_instructions (section, &cursor, fde->cie->encoding, false);
}

/* Return field FIELD, the start or the entry's address, of row INDEX.  */
static inline uint64_t
table_vaddr (const struct fde_section *section, size_t index, size_t field)
{
  struct cursor cursor
      = cursor_over (section->header + TABLE_START + 8 * index + 4 * field, 4,
		     section->big_endian);
  return section->header_vaddr + cursor_int (&cursor, 4);
}

/* Return the number of rows in the header's table, if it has the usual form.  */
static size_t
count_rows (const struct fde_section *section)
{
  if (section->header == NULL || section->header_size < TABLE_START)
    return 0;
  const unsigned char *header = section->header;
  struct cursor cursor = cursor_over (header + 8, 4, section->big_endian);
  size_t count = cursor_u32 (&cursor);
  return header[0] == 1 && header[1] == (DW_EH_PE_pcrel | DW_EH_PE_sdata4)
		 && header[2] == DW_EH_PE_udata4 && header[3] == TABLE_ENCODING
		 && count <= (section->header_size - TABLE_START) / 8
	     ? count
	     : 0;
}

/* A search of the whole table would miss the cache at most of its steps.  Only
   in a table that is strictly sorted must our search and libdw's find the same
   entry.  */
static bool
index_table (struct fde_section *section, size_t count)
{
  uint64_t first = section->first_vaddr = table_vaddr (section, 0, 0);
  uint64_t last = table_vaddr (section, count - 1, 0);
  if (last < first || last - first > UINT32_MAX)
    return false;
  while ((last - first) >> section->shift > count / ROWS_PER_STRETCH)
    section->shift++;

  uint64_t previous = 0;
  for (size_t i = 0; i < count; i++)
    {
      uint64_t vaddr = table_vaddr (section, i, 0);
      if ((i != 0 && vaddr <= previous) || vaddr > last)
	return false;
      while (section->before.count <= (vaddr - first) >> section->shift)
	VECTOR_PUSH (&section->before, (uint32_t) i);
      previous = vaddr;
    }
  VECTOR_PUSH (&section->before, (uint32_t) count);
  return true;
}

/* Without a table libdw may come upon any entry, so all must be safe.  */
static bool
list_entries (struct fde_section *section)
{
  for (size_t offset = 0;
       offset + 4 < section->size
       && memcmp (section->data + offset, "\0\0\0", 4) != 0;)
    {
      uint64_t cie_offset;
      struct fde fde = { 0 };
      struct cursor cursor = open_entry (section, offset, &cie_offset);
      if (cursor.failed
	  || (cie_offset != offset
	      && !(read_fde (section, cursor, cie_offset, &fde)
		   && fde_is_harmless (section, &fde))))
	return false;

      /* The linker leaves entries of discarded code at address zero.  */
      struct fde_start start = { fde.range.vaddr, offset };
      if (fde.range.size != 0 && start.vaddr != 0)
	VECTOR_PUSH (&section->starts, start);
      offset = cursor.size;
    }
  return true;
}

static void
forget_cies (struct fde_section *section)
{
  section->cies[0].offset = section->cies[1].offset = UINT64_MAX;
}

void
fde_index (struct fde_section *section)
{
  forget_cies (section);
  size_t count = count_rows (section);
  if (count != 0 && index_table (section, count))
    section->table_count = count;
  else if (list_entries (section))
    SORT_VECTOR (&section->starts);
  else
    section->starts.count = 0;
  forget_cies (section);
}

void
fde_clear (struct fde_section *section)
{
  free (section->before.items);
  free (section->starts.items);
}

/* Return the entry of BEFORE for VADDR, which is not below FIRST_VADDR.  */
static inline const uint32_t *
stretch_of (const struct fde_section *section, uint64_t vaddr)
{
  uint64_t stretch = (vaddr - section->first_vaddr) >> section->shift;
  return &section->before.items[MIN (stretch, section->before.count - 2)];
}

/* Set *OFFSET to that of the last entry that starts at or before VADDR.  */
static bool
search (const struct fde_section *section, uint64_t vaddr, uint64_t *offset)
{
  if (section->table_count == 0)
    {
      size_t rank = SORT_RANK_IN (&section->starts, vaddr);
      *offset = rank != 0 ? section->starts.items[rank - 1].offset : 0;
      return rank != 0;
    }
  if (vaddr < section->first_vaddr)
    return false;

  const uint32_t *before = stretch_of (section, vaddr);
  size_t low = before[0];
  for (size_t high = before[1]; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      if (table_vaddr (section, middle, 0) <= vaddr)
	low = middle + 1;
      else
	high = middle;
    }
  *offset = table_vaddr (section, low - 1, 1) - section->vaddr;
  return true;
}

static void
prefetch_entry (const struct fde_section *section, uint64_t offset)
{
  for (uint64_t at = 0; at < ENTRY_PREFETCH && offset + at < section->size;
       at += CACHE_LINE)
    prefetch (section->data + (offset + at));
}

void
fde_prefetch (const struct fde_section *section, uint64_t vaddr,
	      unsigned stage)
{
  uint64_t offset;
  if (section->table_count == 0 || vaddr < section->first_vaddr)
    return;
  const uint32_t *before = stretch_of (section, vaddr);
  if (stage == 0)
    prefetch (before);
  else if (stage == 1)
    for (size_t i = 0; i < 2; i++)
      prefetch (section->header + TABLE_START + 8 * (size_t) before[i] - 8);
  else if (search (section, vaddr, &offset))
    prefetch_entry (section, offset);
}

bool
fde_find (struct fde_section *section, uint64_t vaddr, struct fde *fde)
{
  uint64_t offset;
  uint64_t cie_offset;
  if (!search (section, vaddr, &offset))
    return false;
  prefetch_entry (section, offset);
  struct cursor cursor = open_entry (section, offset, &cie_offset);
  return cie_offset != offset && read_fde (section, cursor, cie_offset, fde)
	 && vaddr - fde->range.vaddr < fde->range.size;
}
