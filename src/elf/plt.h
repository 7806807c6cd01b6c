/* Names for PLT stubs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_PLT_H
#define ELF_PLT_H 1

#include "elf/symtab.h"

/* Return whether a section of this NAME holds PLT stubs.  */
extern bool plt_is_section (const char *name);

/* Add a symbol to SYMTAB for each stub in FILE.  A stub is named after the
   relocation of the slot that it jumps through, which holds for every linker's
   layout.  */
extern void plt_read (const struct elffile *file, struct symtab *symtab);

#endif
