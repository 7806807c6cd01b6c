/* What can be told of DWARF without libdw.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_DWARFCHECK_H
#define ELF_DWARFCHECK_H 1

#include "elf/elffile.h"

/* Return whether FILE has units whose rest is in a .dwo file.  */
extern bool dwarfcheck_has_skeletons (const struct elffile *file);

/* Return false if FILE has a .debug_frame that its entries do not fill.  */
extern bool dwarfcheck_frames (const struct elffile *file);

/* Return whether LISTS, a .debug_rnglists, is empty or starts with a whole table.  */
extern bool dwarfcheck_rnglists (struct cursor lists);

#endif
