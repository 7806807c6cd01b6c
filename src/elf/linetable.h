/* The line table of one unit of DWARF.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_LINETABLE_H
#define ELF_LINETABLE_H 1

#include "elf/dwarffile.h"
#include "elf/linerows.h"

/* All zeros is empty.  Release it with linetable_clear.  */
struct linetable
{
  /* libdw owns these.  */
  Dwarf_Files *files;
  size_t file_count;
  /* Of the unit.  */
  Dwarf_Half version;
  /* Whether the program of HEADER is still to be run.  Many units are wanted only for the
     names of their files.  */
  bool owes_rows;
  struct line_header header;
  struct linerows rows;
};

/* Fill *TABLE for DIE, a unit of FILE.  Return false if it has one that cannot be read.  */
extern bool linetable_read (struct linetable *table, struct dwarffile *file,
			    Dwarf_Die *die);
extern void linetable_clear (struct linetable *table);

/* Set *ROW to the one that covers VADDR, or to NULL.  Return false on finding damage.  */
extern bool linetable_find (struct linetable *table, uint64_t vaddr,
			    const struct line_row **row);

/* Return the name of the file with this INDEX, or NULL.  */
extern const char *linetable_file (const struct linetable *table,
				   uint64_t index);

#endif
