/* The line table of one unit of DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/linetable.h"

#include <dwarf.h>

/* libdw takes a skeleton of DWARF 4 that has children, as LLVM writes them, for a
   split unit, and gives it no lines.  Asking by OFFSET searches all units.  */
static bool
ask_for_files (struct linetable *table, Dwarf_Die *die, uint8_t type,
	       Dwarf_Off offset)
{
  Dwarf_Off next;
  Dwarf_CU *unit = NULL;
  return type == DW_UT_split_compile
	     ? dwarf_next_lines (dwarf_cu_getdwarf (die->cu), offset, &next,
				 &unit, &table->files, &table->file_count,
				 NULL, NULL)
		   == 0
	     : dwarf_getsrcfiles (die, &table->files, &table->file_count) == 0;
}

/* Make the table of HEADER in FILE end at END.  */
static void
set_end (struct dwarffile *file, const struct line_header *header, size_t end)
{
  unsigned char *bytes = file->copies[DWARFFILE_LINE];
  buffer_store (bytes + header->length_end - header->offset_size,
		end - header->length_end, header->offset_size,
		file->big_endian);
}

bool
linetable_read (struct linetable *table, struct dwarffile *file,
		Dwarf_Die *die)
{
  *table = (struct linetable){ 0 };
  Dwarf_Attribute attribute;
  if (dwarf_attr (die, DW_AT_stmt_list, &attribute) == NULL)
    return true;

  struct linetable found = { .owes_rows = true };
  uint8_t type;
  Dwarf_Word offset;
  if (dwarf_formudata (&attribute, &offset) != 0
      || dwarf_cu_info (die->cu, &found.version, &type, NULL, NULL, NULL, NULL,
			NULL)
	     != 0
      || !linerows_header (file->parts[DWARFFILE_LINE], offset, &found.header))
    return false;

  /* libdw 0.188 runs the program to get the files, so it is shown none.  */
  set_end (file, &found.header, found.header.program.at);
  bool ok = ask_for_files (&found, die, type, offset);
  set_end (file, &found.header, found.header.program.size);
  if (ok)
    *table = found;
  return ok;
}

void
linetable_clear (struct linetable *table)
{
  linerows_clear (&table->rows);
}

bool
linetable_find (struct linetable *table, uint64_t vaddr,
		const struct line_row **row)
{
  bool ok = !table->owes_rows || linerows_read (&table->rows, &table->header);
  table->owes_rows = false;
  if (!ok)
    linerows_clear (&table->rows);
  *row = linerows_find (&table->rows, vaddr);
  return ok;
}

const char *
linetable_file (const struct linetable *table, uint64_t index)
{
  return index < table->file_count && (index != 0 || table->version >= 5)
	     ? dwarf_filesrc (table->files, (size_t) index, NULL, NULL)
	     : NULL;
}
