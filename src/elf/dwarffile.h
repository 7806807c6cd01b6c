/* Giving libdw a file that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_DWARFFILE_H
#define ELF_DWARFFILE_H 1

#include <elfutils/libdw.h>

#include "elf/unitcopy.h"

/* The sections that libdw is shown.  None names a file that libdw would open,
   provided that it is never asked for the split unit of a skeleton.  */
enum dwarffile_part
{
  DWARFFILE_INFO,
  DWARFFILE_ABBREV,
  DWARFFILE_STR,
  DWARFFILE_STR_OFFSETS,
  DWARFFILE_RNGLISTS,
  /* Those from here on are not read from a file of split DWARF.  */
  DWARFFILE_TYPES,
  DWARFFILE_LINE,
  DWARFFILE_LINE_STR,
  DWARFFILE_ADDR,
  DWARFFILE_RANGES,
  DWARFFILE_PARTS
};

/* All zeros is closed.  */
struct dwarffile
{
  /* Each lies in COPIES, or in those of a file that outlives this one.  */
  struct cursor parts[DWARFFILE_PARTS];
  void *copies[DWARFFILE_PARTS];
  /* Unless NULL, a unit must be fetched from this before any but its first DIE is read.  */
  struct unitcopy *units;
  unsigned word_size;
  bool big_endian;

  /* An ELF file in memory whose sections borrow the PARTS.  */
  char *image;
  Elf *elf;
  /* NULL before dwarffile_begin.  */
  Dwarf *dwarf;
};

enum dwarffile_status
{
  DWARFFILE_READ,
  /* elf_errmsg says why.  */
  DWARFFILE_NOT_INFLATED,
  DWARFFILE_DAMAGED
};

/* Fill the parts of DWARF from the sections of FILE, which may then be closed:
   with IS_SPLIT, from those whose names end in ".dwo".  Parts may be empty, and
   after a failure all are.  */
extern enum dwarffile_status dwarffile_read (struct dwarffile *dwarf,
					     const struct elffile *file,
					     bool is_split);

/* Have libdw open the parts of DWARF.  */
extern bool dwarffile_begin (struct dwarffile *dwarf);

extern void dwarffile_close (struct dwarffile *dwarf);

#endif
