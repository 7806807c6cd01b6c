/* Joining a unit of split DWARF to its skeleton.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SPLITUNIT_H
#define ELF_SPLITUNIT_H 1

#include "elf/splitfile.h"

/* All zeros is closed.  */
struct splitunit
{
  /* Its own parts, and the addresses that its skeleton has for it.  */
  struct dwarffile view;
  Dwarf_Die die;
  /* The base address of its range lists.  */
  Dwarf_Addr base;
};

/* Return the name of the .dwo file of the unit DIE, or NULL if that is no
   skeleton.  */
extern const char *splitunit_name (Dwarf_Die *die);

/* Open *UNIT from the file FD, which FILES reads once, if that has the rest of
   SKELETON, a unit of OWNER.  Both must outlive it.  */
extern enum splitfile_status splitunit_open (struct splitunit *unit,
					     struct splitfiles *files, int fd,
					     const struct dwarffile *owner,
					     Dwarf_Die *skeleton);
extern void splitunit_close (struct splitunit *unit);

/* As dwarf_ranges, for a DIE below that of UNIT.  */
extern ptrdiff_t splitunit_ranges (const struct splitunit *unit,
				   Dwarf_Die *die, ptrdiff_t offset,
				   Dwarf_Addr *base, Dwarf_Addr *start,
				   Dwarf_Addr *end);

#endif
