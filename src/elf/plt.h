/* Names for PLT stubs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_PLT_H
#define ELF_PLT_H 1

#include "elf/symbols.h"

/* Add a symbol to SYMBOLS for each stub in FILE, which is that of BINARY.  A
   stub is named after the relocation of the slot that it jumps through, which
   holds for every linker's layout.  */
extern void plt_read (const struct binary *binary, const struct elffile *file,
		      struct symbols *symbols);

#endif
