/* The names of the code in a binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SYMBOLS_H
#define ELF_SYMBOLS_H 1

#include "store/binary.h"

enum symbol_kind
{
  SYMBOL_PLAIN,
  /* A PLT stub; its name is that of the function that it leads to.  */
  SYMBOL_STUB,
  /* A Go function, in whose name a dot means nothing special.  */
  SYMBOL_GO
};

struct symbol
{
  uint64_t vaddr;
  uint64_t size;
  /* As the file has it, perhaps with a version or a clone's suffix.  */
  const char *name;
  /* For a static function, its source file if the table names that.  */
  const char *file;
  /* An earlier symbol that reaches past our start, plus one, or zero.  */
  uint32_t outer;
  enum symbol_kind kind : 8;
  bool is_local;
  bool is_weak;
  /* Whether SIZE is just the distance to whatever follows.  */
  bool size_is_guess;
};

struct symbols
{
  /* In rising order, one for each address: the public name, if there are
     several.  */
  VECTOR (struct symbol) all;
  /* Whether they came from a table that has static functions too.  */
  bool is_complete;

  bool was_offline;
  /* What holds the names: the binary, its debug file, its MiniDebugInfo.  */
  struct elffile files[3];
  /* Chains of the symbols with one base name, made when first needed.  Each
     leaves BY_NAME once its symbols have been compared.  */
  struct map by_name;
  uint32_t *next_of_name;
  /* The indexes of those that only their source file tells from a namesake.  */
  struct map apart;
};

/* What some code is called.  Release it with symbols_name_free.  */
struct symbol_name
{
  /* The symbol's code or, without one, that of the CFI entry, or just the
     address itself.  */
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
extern struct symbols *symbols_of (struct binary *binary);
extern void symbols_end (struct symbols *symbols);

/* Return the symbol whose code holds VADDR, or NULL; never a neighbour.  */
extern const struct symbol *symbols_find (struct binary *binary,
					  uint64_t vaddr);

/* Return what sets the function of SYMBOL, one of SYMBOLS, apart from others of
   its name, or zero if it is the only one or the global one.  */
extern uint64_t symbols_scope (struct symbols *symbols,
			       const struct symbol *symbol);

/* Fill *NAME for the code at VADDR.  Code without a symbol is called
   FILE+0xSTART, after the start of its CFI entry.  */
extern void symbols_name (struct binary *binary, uint64_t vaddr,
			  struct symbol_name *name);
extern void symbols_name_free (struct symbol_name *name);

#endif
