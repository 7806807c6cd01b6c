/* The line table of one unit of DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/linetable.h"

#include <dwarf.h>

/* The highest byte of an address that no code has.  */
#define FAR_AWAY 0xfe

/* Narrow *LINES from the start of a table to its program.  Return how many operands
   each opcode from 1 on has, up to the first special one.  */
static struct cursor
find_program (struct cursor *lines)
{
  uint64_t length = cursor_u32 (lines);
  unsigned offset_size = length == UINT32_MAX ? 8 : 4;
  if (offset_size == 8)
    length = cursor_u64 (lines);
  if (length < cursor_left (lines))
    lines->size = lines->at + (size_t) length;

  unsigned version = cursor_u16 (lines);
  cursor_take (lines, version >= 5 ? 2 : 0);
  uint64_t header_length = cursor_uint (lines, offset_size);
  struct cursor header = *lines;
  cursor_take (lines, header_length);

  cursor_take (&header, version >= 4 ? 5 : 4);
  size_t count = (uint8_t) (cursor_u8 (&header) - 1);
  const unsigned char *operands = cursor_take (&header, count);
  return cursor_over (operands, operands != NULL ? count : 0, false);
}

/* The linker leaves the lines of discarded code at address zero, from where they can
   reach into the code of a PIE.  libdw sorts all rows of a table together, so move
   those of the table at OFFSET in FILE out of the way first.  */
static void
move_discarded (struct dwarffile *file, uint64_t offset)
{
  unsigned char *bytes = file->copies[DWARFFILE_LINE];
  struct cursor program = file->parts[DWARFFILE_LINE];
  cursor_seek (&program, offset);
  struct cursor operands = find_program (&program);
  while (cursor_left (&program) != 0)
    {
      unsigned opcode = cursor_u8 (&program);
      if (opcode == 0)
	{
	  uint64_t size = cursor_leb (&program, false);
	  struct cursor extended = program;
	  if (cursor_take (&program, size) != NULL && (size == 5 || size == 9)
	      && cursor_u8 (&extended) == DW_LNE_set_address
	      && cursor_uint (&extended, (unsigned) size - 1) == 0)
	    bytes[program.at - (file->big_endian ? size - 1 : 1)] = FAR_AWAY;
	}
      else if (opcode <= operands.size && opcode == DW_LNS_fixed_advance_pc)
	cursor_u16 (&program);
      else if (opcode <= operands.size)
	for (unsigned i = 0; i < operands.data[opcode - 1]; i++)
	  cursor_leb (&program, opcode == DW_LNS_advance_line);
    }
}

bool
linetable_read (struct linetable *table, struct dwarffile *file,
		Dwarf_Die *die)
{
  *table = (struct linetable){ 0 };
  Dwarf_Attribute attribute;
  if (dwarf_attr (die, DW_AT_stmt_list, &attribute) == NULL)
    return true;

  struct linetable found;
  uint8_t type;
  Dwarf_Word offset;
  if (dwarf_formudata (&attribute, &offset) != 0
      || dwarf_cu_info (die->cu, &found.version, &type, NULL, NULL, NULL, NULL,
			NULL)
	     != 0)
    return false;
  Dwarf *dwarf = dwarf_cu_getdwarf (die->cu);
  if (dwarf == file->dwarf)
    move_discarded (file, offset);

  /* libdw takes a skeleton of DWARF 4 that has children, as LLVM writes them, for a
     split unit, and gives it no lines.  Asking by offset searches all units.  */
  Dwarf_Off next;
  Dwarf_CU *unit = NULL;
  bool ok
      = type == DW_UT_split_compile
	    ? dwarf_next_lines (dwarf, offset, &next, &unit, &found.files,
				&found.file_count, &found.rows,
				&found.row_count)
		  == 0
	    : dwarf_getsrclines (die, &found.rows, &found.row_count) == 0
		  && dwarf_getsrcfiles (die, &found.files, &found.file_count)
			 == 0;
  if (ok)
    *table = found;
  return ok;
}

Dwarf_Line *
linetable_find (const struct linetable *table, uint64_t vaddr)
{
  Dwarf_Line *last = NULL;
  for (size_t low = 0, high = table->row_count; low < high;)
    {
      size_t middle = low + (high - low) / 2;
      Dwarf_Line *row = dwarf_onesrcline (table->rows, middle);
      Dwarf_Addr start;
      if (dwarf_lineaddr (row, &start) == 0 && start <= vaddr)
	{
	  last = row;
	  low = middle + 1;
	}
      else
	high = middle;
    }
  bool is_end;
  return dwarf_lineendsequence (last, &is_end) == 0 && !is_end ? last : NULL;
}

const char *
linetable_file (const struct linetable *table, uint64_t index)
{
  return index < table->file_count && (index != 0 || table->version >= 5)
	     ? dwarf_filesrc (table->files, (size_t) index, NULL, NULL)
	     : NULL;
}
