/* Reading symbols from wherever a binary keeps them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SYMTAB_H
#define ELF_SYMTAB_H 1

#include "elf/symbols.h"

/* Fill the empty SYMBOLS from BINARY, in no order and with all aliases.  */
extern void symtab_read (struct binary *binary, struct symbols *symbols);

#endif
