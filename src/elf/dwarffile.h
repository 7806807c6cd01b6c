/* Giving libdw a file that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_DWARFFILE_H
#define ELF_DWARFFILE_H 1

#include <elfutils/libdw.h>

#include "elf/elffile.h"

/* All zeros is closed.  */
struct dwarffile
{
  struct elffile file;
  /* NULL if there is none.  */
  Dwarf *dwarf;
};

/* Read the DWARF of DWARF->FILE and give up its descriptor, or close it and
   return false.  It needs no units if it IS_SHARED by dwz among several
   binaries.  Set *INFLATE_ERROR to libelf's message if it cannot inflate the
   units, else to NULL.  */
extern bool dwarffile_read (struct dwarffile *dwarf, bool is_shared,
			    const char **inflate_error);
extern void dwarffile_close (struct dwarffile *dwarf);

#endif
