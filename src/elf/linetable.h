/* The line table of one unit of DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_LINETABLE_H
#define ELF_LINETABLE_H 1

#include "elf/dwarffile.h"

/* libdw owns what this points to.  All zeros is empty.  */
struct linetable
{
  Dwarf_Lines *rows;
  size_t row_count;
  Dwarf_Files *files;
  size_t file_count;
  /* Of the unit.  */
  Dwarf_Half version;
};

/* Fill *TABLE for DIE, a unit of FILE or of one that FILE refers to.  Return false if
   it has one that cannot be read.  */
extern bool linetable_read (struct linetable *table, struct dwarffile *file,
			    Dwarf_Die *die);

/* Return the row that covers VADDR, or NULL.  */
extern Dwarf_Line *linetable_find (const struct linetable *table,
				   uint64_t vaddr);

/* Return the name of the file with this INDEX, or NULL.  */
extern const char *linetable_file (const struct linetable *table,
				   uint64_t index);

#endif
