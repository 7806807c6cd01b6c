/* A table of the symbols of some code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SYMTAB_H
#define ELF_SYMTAB_H 1

#include "elf/elffile.h"
#include "elf/golang.h"
#include "util/map.h"
#include "util/vector.h"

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
  /* The index of an earlier symbol that reaches past our start, or our own.  */
  uint32_t outer;
  enum symbol_kind kind : 2;
  bool is_local : 1;
  bool is_weak : 1;
  bool is_untyped : 1;
  /* Known only of those that could otherwise be labels.  */
  bool starts_fde : 1;
  /* Whether SIZE is just the distance to whatever follows.  If so, and if the
     table is not complete, how many bytes its code shows to be its own.  */
  bool size_is_guess : 1;
  unsigned proven_size : 24;
};

/* All zeros is empty.  Add symbols, and then call symtab_arrange.  */
struct symtab
{
  /* In rising order, one for each address: the public name, if there are
     several.  */
  VECTOR (struct symbol) all;
  /* Whether they came from a table that has static functions too.  */
  bool is_complete;

  /* What holds the names: the binary, its debug file, its MiniDebugInfo.  */
  struct elffile files[3];
  /* Chains of the symbols with one base name, made when first needed and ended
     by MAP_ABSENT.  Each leaves BY_NAME once its symbols have been
     compared.  */
  struct map by_name;
  uint32_t *next_of_name;
  /* The indexes of those that only their source file tells from a namesake.  */
  struct map apart;
  /* The enum demangle_scheme of each, once a name has needed that.  */
  unsigned char *schemes;
};

/* Add the code symbols of FILE's section of this TYPE, with the names that
   GOLANG has for them.  Return whether there were any.  */
extern bool symtab_read (struct symtab *symtab, const struct elffile *file,
			 unsigned type, const struct golang *golang);

/* Sort SYMTAB, keep one symbol for each address, and drop labels inside
   functions.  Where those have no size this takes their code, from the first
   of the FILES, which should still be open.  No symbol is a label at whose
   address STARTS_FDE, given CONTEXT, holds.  */
extern void symtab_arrange (struct symtab *symtab,
			    bool (*starts_fde) (void *context, uint64_t vaddr),
			    void *context);

/* Free SYMTAB, which may be NULL, and close its files.  */
extern void symtab_end (struct symtab *symtab);

/* Return the symbol whose size, even if a guess, covers VADDR, or NULL.  */
extern const struct symbol *symtab_find (const struct symtab *symtab,
					 uint64_t vaddr);

/* Return the length of what the name of SYMBOL shares with those of its
   clones.  */
extern size_t symtab_base_length (const struct symbol *symbol);

/* Return what sets the function of SYMBOL, one of SYMTAB, apart from others of
   its name, or zero if it is the only one or the global one.  */
extern uint64_t symtab_scope (struct symtab *symtab,
			      const struct symbol *symbol);

#endif
