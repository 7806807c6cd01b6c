/* Telling the symbols of Ada, OCaml and flang from those of C.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* A program in these languages has code in C too.  So a name counts as theirs only
   if it starts with that of a unit for which the compiler has left its marks.  DWARF
   is not asked, so that a function has the same name whether or not that is read.  */

#include <config.h>

#include "elf/schemes.h"

#include "elf/mangling.h"
#include "util/hash.h"
#include "util/text.h"

/* GNAT puts this before a subprogram that is a unit by itself.  */
#define ADA_PREFIX "_ada_"

struct evidence
{
  /* The keys of the outermost units.  */
  struct map units;
  /* Whether GNAT's runtime is used, without which its marks may be chance.  */
  bool has_gnat;
  /* Whether flang's runtime or main program is there.  It marks no units.  */
  bool has_flang;
};

static enum demangle_scheme
possible_scheme (const char *name)
{
  if (startswith (name, "caml") && name[4] >= 'A' && name[4] <= 'Z')
    return DEMANGLE_OCAML;
  if (startswith (name, MANGLING_FLANG_BARE))
    return DEMANGLE_FLANG;
  return startswith (name, ADA_PREFIX)
		 || (name[0] >= 'a' && name[0] <= 'z'
		     && strstr (name, "__") != NULL)
	     ? DEMANGLE_ADA
	     : DEMANGLE_EVIDENT;
}

bool
schemes_are_needed (const char *name)
{
  return possible_scheme (name) != DEMANGLE_EVIDENT;
}

/* Return the key of the outermost unit in the first LENGTH bytes of NAME.  */
static uint64_t
unit_key (enum demangle_scheme scheme, const char *name, size_t length)
{
  const char *end = memmem (name, length, "__", 2) ?: name + length;
  return hash_bytes (name, MIN ((size_t) (end - name), strcspn (name, "-.$")),
		     scheme);
}

static bool
ends_with (const char *name, size_t length, const char *end)
{
  return length > strlen (end)
	 && strcmp (name + length - strlen (end), end) == 0;
}

static bool
is_ada_source (const char *name)
{
  size_t length = strlen (name);
  return ends_with (name, length, ".adb") || ends_with (name, length, ".ads");
}

/* Return how much of NAME, that of SYMBOL, is the name of a unit of Ada's, or zero.
   A unit has a source file, may have a counter and code for its elaboration, and gets
   checksums of its body and specification from the binder.  */
static size_t
ada_unit_length (const GElf_Sym *symbol, const char *name)
{
  size_t length = strlen (name);
  switch (GELF_ST_TYPE (symbol->st_info))
    {
    case STT_FILE:
      return is_ada_source (name) ? length : 0;
    case STT_FUNC:
      return startswith (name, ADA_PREFIX) || strstr (name, "___elab") != NULL
		 ? length
		 : 0;
    case STT_OBJECT:
      if (symbol->st_size <= 2 && ends_with (name, length, "_E"))
	return length - 2;
      return symbol->st_size == 4
		     && (ends_with (name, length, "B")
			 || ends_with (name, length, "S"))
		 ? length - 1
		 : 0;
    default:
      return 0;
    }
}

static const char *
without_prefix (const char *name)
{
  return startswith (name, ADA_PREFIX) ? name + strlen (ADA_PREFIX) : name;
}

static void
weigh_symbol (struct evidence *evidence, const GElf_Sym *symbol,
	      const char *name)
{
  evidence->has_gnat |= startswith (name, "__gnat_")
			|| (GELF_ST_TYPE (symbol->st_info) == STT_FILE
			    && is_ada_source (name));
  evidence->has_flang
      |= startswith (name, "_FortranA") || strcmp (name, "_QQmain") == 0;

  /* Each unit of OCaml's has a table of its frames, for the collector.  */
  enum demangle_scheme scheme = DEMANGLE_OCAML;
  size_t length = strlen (name);
  if (possible_scheme (name) != scheme
      || !ends_with (name, length, "frametable"))
    {
      const char *whole = name;
      scheme = DEMANGLE_ADA;
      length = ada_unit_length (symbol, whole);
      name = without_prefix (whole);
      length -= MIN (length, (size_t) (name - whole));
    }
  if (length != 0)
    *map_at (&evidence->units, unit_key (scheme, name, length)) = true;
}

/* Only the tables that SYMTAB has read are at hand.  */
static void
weigh_file (struct evidence *evidence, const struct elffile *file)
{
  ELFFILE_FOREACH (at, file)
    if (at.header.sh_type == SHT_SYMTAB || at.header.sh_type == SHT_DYNSYM)
      {
	Elf_Data *table = elffile_data (file, at.scn);
	Elf_Data *names = elffile_linked (file, &at.header);
	GElf_Sym symbol;
	for (int i = 1; gelf_getsym (table, i, &symbol) != NULL; i++)
	  weigh_symbol (evidence, &symbol,
			elffile_string (names, symbol.st_name));
      }
}

static enum demangle_scheme
scheme_of (const struct evidence *evidence, const struct symbol *symbol)
{
  enum demangle_scheme scheme = possible_scheme (symbol->name);
  if (scheme == DEMANGLE_EVIDENT || symbol->kind == SYMBOL_GO
      || (scheme == DEMANGLE_ADA && !evidence->has_gnat)
      || (symbol->file != NULL
	  && ends_with (symbol->file, strlen (symbol->file), ".c")))
    return DEMANGLE_EVIDENT;
  if (scheme == DEMANGLE_FLANG)
    return evidence->has_flang ? scheme : DEMANGLE_EVIDENT;
  const char *name = without_prefix (symbol->name);
  return map_get (&evidence->units, unit_key (scheme, name, strlen (name)))
		 != 0
	     ? scheme
	     : DEMANGLE_EVIDENT;
}

void
schemes_detect (const struct symtab *symtab, unsigned char *schemes)
{
  struct evidence evidence = { 0 };
  for (size_t i = 0; i < COUNT_OF (symtab->files); i++)
    weigh_file (&evidence, &symtab->files[i]);
  for (size_t i = 0; i < symtab->all.count; i++)
    schemes[i] = (unsigned char) scheme_of (&evidence, &symtab->all.items[i]);
  map_clear (&evidence.units);
}
