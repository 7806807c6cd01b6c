/* The names of the code in a binary, from wherever it keeps them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_SYMBOLS_H
#define STORE_SYMBOLS_H 1

#include "cfi/fde.h"
#include "elf/symtab.h"
#include "store/binary.h"

/* What some code is called.  Release it with symbols_name_free.  */
struct symbol_name
{
  /* The symbol's code or, without one, that of the FDE, or its extent, or
     just the address itself.  */
  uint64_t vaddr;
  uint64_t size;
  /* NULL for code without a name.  */
  const struct symbol *symbol;
  /* The same for a function and all its clones; see struct function.  */
  char *linkage_name;
  char *name;
  uint64_t scope;
};

/* Return the symbols of BINARY, from the best source that there is.  They
   last until it is unloaded, or until downloads become allowed.  */
extern struct symtab *symbols_of (struct binary *binary);

/* Return the symbol whose code holds VADDR, or NULL; never a neighbour.  */
extern const struct symbol *symbols_find (struct binary *binary,
					  uint64_t vaddr);

/* Fill *RANGE for the function, named or not, whose code holds VADDR.  */
extern bool symbols_range (struct binary *binary, uint64_t vaddr,
			   struct fde_range *range);

/* Fill *NAME for the code at VADDR.  Code without a symbol is called
   FILE+0xSTART, after the start of its FDE or extent.  */
extern void symbols_name (struct binary *binary, uint64_t vaddr,
			  struct symbol_name *name);
extern void symbols_name_free (struct symbol_name *name);

#endif
