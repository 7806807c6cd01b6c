/* Opening the DWARF of a binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_DWARFFILE_H
#define STORE_DWARFFILE_H 1

#include <elfutils/libdw.h>

#include "store/binary.h"

struct dwarffile
{
  /* NULL if there is none.  */
  Dwarf *dwarf;
  struct elffile file;
  /* The part that dwz moved to a file shared with other binaries.  */
  Dwarf *shared;
  struct elffile shared_file;
};

/* Fill *DWARF from BINARY or its debug file.  No descriptor stays open.
   Either way, release it with dwarffile_close.  */
extern bool dwarffile_open (struct binary *binary, struct dwarffile *dwarf);
extern void dwarffile_close (struct dwarffile *dwarf);

#endif
