/* A copy of .debug_info that has only the units which are asked for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_UNITCOPY_H
#define ELF_UNITCOPY_H 1

#include "elf/elffile.h"

/* The start of each unit is read at once, which tells what code it is for.  The rest is zeros,
   and takes no memory, until it is fetched.  */
struct unitcopy;

/* Return a copy of the section of FILE with HEADER, which is sane and not compressed, or NULL
   if it cannot be read or descriptors are scarce.  FILE may then be closed.  Its bytes are those of
   the empty CONTENTS, with room as elffile_append leaves it.  Release it with unitcopy_end, which accepts NULL.  */
extern struct unitcopy *unitcopy_begin (const struct elffile *file,
					const GElf_Shdr *header,
					struct buffer *contents);
extern void unitcopy_end (struct unitcopy *copy);

/* Read all of the unit that holds ADDRESS, if that lies in COPY, which may be NULL.  Return false
   if the file has changed meanwhile.  */
extern bool unitcopy_fetch (struct unitcopy *copy, const void *address);

#endif
