/* Files of split DWARF: a .dwo file, or a .dwp package of many.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SPLITFILE_H
#define ELF_SPLITFILE_H 1

#include "elf/dwarffile.h"
#include "util/map.h"

/* The files that one binary has needed.  All zeros is empty.  */
struct splitfiles
{
  /* From a hash of device and inode to what was read, so that a file is read
     once, however many units name it.  */
  struct map files;
  uint64_t size;
};

/* The results of a search, from the best to the one that says least.  */
enum splitfile_status
{
  SPLITFILE_FOUND,
  SPLITFILE_DAMAGED,
  SPLITFILE_STALE,
  SPLITFILE_MISSING
};

/* If the file FD has the unit with this ID, make *VIEW, which is closed,
   borrow the parts that belong to that unit.  They last as long as FILES.  */
extern enum splitfile_status splitfile_find (struct splitfiles *files, int fd,
					     uint64_t id,
					     struct dwarffile *view);

extern void splitfile_clear (struct splitfiles *files);

#endif
