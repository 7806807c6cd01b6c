/* A table of the symbols of some code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/symtab.h"

#include "elf/demangle.h"
#include "elf/flow.h"
#include "util/alloc.h"
#include "util/hash.h"
#include "util/sort.h"

/* How many symbols ahead of their turn are fetched from memory, which saves 4 to
   6% of the time to read a large table.  */
#define LOOK_AHEAD 16

/* How many names of a function its labels are compared with.  */
#define ALIAS_LIMIT 16

/* The most code that is read for one symbol without a size, and for a run of
   them.  */
#define PIECE_LIMIT ((uint64_t) 256 << 10)
#define RUN_LIMIT ((uint64_t) 8 << 20)

/* Return the end of section INDEX if it holds code, else zero.  */
static uint64_t
code_end (const struct elffile *file, size_t index)
{
  GElf_Shdr header;
  bool is_code = gelf_getshdr (elf_getscn (file->elf, index), &header) != NULL
		 && (header.sh_flags & SHF_EXECINSTR) != 0;
  return is_code ? header.sh_addr + header.sh_size : 0;
}

static void
add_symbols (struct symtab *symtab, const struct elffile *file,
	     const struct elffile_section *section,
	     const struct golang *golang)
{
  Elf_Data *table = elffile_data (file, section->scn);
  Elf_Data *names
      = table != NULL ? elffile_linked (file, &section->header) : NULL;
  if (names == NULL)
    return;

  bool is_go = golang_count (golang) != 0;
  VECTOR_RESERVE (&symtab->all,
		  symtab->all.count + table->d_size / sizeof (Elf64_Sym));
  const char *source = NULL;
  GElf_Sym entry;
  for (int i = 1; gelf_getsym (table, i, &entry) != NULL; i++)
    {
      unsigned kind = GELF_ST_TYPE (entry.st_info);
      if (kind == STT_FILE)
	source = elffile_string (names, entry.st_name);
      if ((kind != STT_FUNC && kind != STT_GNU_IFUNC && kind != STT_NOTYPE)
	  || entry.st_shndx == SHN_UNDEF || entry.st_name == 0)
	continue;

      uint64_t end = code_end (file, entry.st_shndx);
      struct symbol symbol
	  = { .vaddr = entry.st_value,
	      .size = entry.st_size,
	      .name = elffile_string (names, entry.st_name),
	      .is_local = GELF_ST_BIND (entry.st_info) == STB_LOCAL,
	      .is_weak = GELF_ST_BIND (entry.st_info) == STB_WEAK,
	      .is_untyped = kind == STT_NOTYPE };
      /* Assemblers leave labels and, on Arm, marks between code and data.  */
      if (symbol.vaddr >= end
	  || (kind == STT_NOTYPE
	      && (symbol.name[0] == '$' || symbol.name[0] == '.')))
	continue;

      struct golang_function function;
      if (is_go && golang_find (golang, symbol.vaddr, &function))
	{
	  /* Go's own name, which a stripped build has too, lacks ".abi0".  */
	  symbol.kind = SYMBOL_GO;
	  symbol.name = function.name;
	}
      if (symbol.is_local && source != NULL && source[0] != '\0')
	symbol.file = source;
      symbol.size_is_guess = symbol.size == 0;
      if (symbol.size == 0 || symbol.size > end - symbol.vaddr)
	symbol.size = end - symbol.vaddr;
      VECTOR_PUSH (&symtab->all, symbol);
    }
}

bool
symtab_read (struct symtab *symtab, const struct elffile *file, unsigned type,
	     const struct golang *golang)
{
  size_t before = symtab->all.count;
  ELFFILE_FOREACH (at, file)
    if (at.header.sh_type == type)
      {
	add_symbols (symtab, file, &at, golang);
	break;
      }
  return symtab->all.count != before;
}

/* Return whether A is a better name than B for the same address.  */
static bool
is_better (const struct symbol *a, const struct symbol *b)
{
  if ((a->kind == SYMBOL_STUB) != (b->kind == SYMBOL_STUB))
    return a->kind == SYMBOL_STUB;
  if (a->size_is_guess != b->size_is_guess)
    return b->size_is_guess;
  if (a->is_local != b->is_local)
    return b->is_local;
  size_t a_hidden = strspn (a->name, "_");
  size_t b_hidden = strspn (b->name, "_");
  if (a_hidden != b_hidden)
    return a_hidden < b_hidden;
  if (a->is_weak != b->is_weak)
    return b->is_weak;
  size_t a_length = demangle_unversioned_length (a->name);
  size_t b_length = demangle_unversioned_length (b->name);
  return a_length != b_length ? a_length < b_length
			      : strcmp (a->name, b->name) < 0;
}

/* An assembler makes the same symbol of a static function that lacks a type as
   of a label.  */
static bool
may_be_label (const struct symbol *symbol)
{
  return symbol->is_untyped && symbol->is_local && !symbol->starts_fde;
}

/* The symbols at one address.  */
struct aliases
{
  const struct symbol *raw;
  const struct sort_pair *keys;
  size_t count;
};

/* Return whether SYMBOL is named as NASM names a local label: after one of
   FUNCTION, with a dot between.  */
static bool
is_label_of (const struct symbol *symbol, const struct aliases *function)
{
  for (size_t i = 0; symbol->size_is_guess && may_be_label (symbol)
		     && i < MIN (function->count, ALIAS_LIMIT);
       i++)
    {
      const char *name = function->raw[function->keys[i].index].name;
      if (startswith (symbol->name, name)
	  && symbol->name[strlen (name)] == '.')
	return true;
    }
  return false;
}

/* Return the best of ALIASES, or NULL if all are labels of the function
   BEFORE.  */
static const struct symbol *
choose (const struct aliases *aliases, const struct aliases *before)
{
  const struct symbol *best = NULL;
  for (size_t i = 0; i < aliases->count; i++)
    {
      const struct symbol *symbol = &aliases->raw[aliases->keys[i].index];
      if (!is_label_of (symbol, before)
	  && (best == NULL || is_better (symbol, best)))
	best = symbol;
    }
  return best;
}

/* Sort SYMTAB, and drop what names and sizes show to be aliases or labels.  */
static void
sort_symbols (struct symtab *symtab,
	      bool (*starts_fde) (void *context, uint64_t vaddr),
	      void *context)
{
  size_t count = symtab->all.count;
  struct symbol *raw = symtab->all.items;
  AUTO_FREE struct sort_pair *keys
      = alloc_populate (xmalloc (count * sizeof *keys), count * sizeof *keys);
  for (size_t i = 0; i < count; i++)
    {
      keys[i] = (struct sort_pair){ raw[i].vaddr, i };
      if (raw[i].size_is_guess && may_be_label (&raw[i]))
	raw[i].starts_fde = starts_fde (context, raw[i].vaddr);
    }
  sort_by_key (keys, count, sizeof *keys);

  struct symbol *sorted = xmalloc (count * sizeof *sorted);
  alloc_populate (sorted, count * sizeof *sorted);
  size_t kept = 0;
  uint64_t outer_end = 0;
  struct aliases before = { 0 };
  for (size_t i = 0; i < count;)
    {
      if (i + LOOK_AHEAD < count)
	prefetch (&raw[keys[i + LOOK_AHEAD].index]);
      struct aliases aliases = { raw, &keys[i], 0 };
      for (; i < count && keys[i].key == aliases.keys->key; i++)
	aliases.count++;
      const struct symbol *best = choose (&aliases, &before);
      if (best == NULL)
	continue;
      before = aliases;
      if (best->size_is_guess && best->vaddr < outer_end)
	continue;

      sorted[kept++] = *best;
      if (!best->size_is_guess)
	outer_end = MAX (outer_end, best->vaddr + best->size);
    }

  free (symtab->all.items);
  symtab->all.items = sorted;
  symtab->all.count = kept;
  symtab->all.capacity = count;
}

/* Return how many of the COUNT SYMBOLS, from the first, have no size and lie
   close together.  */
static size_t
run_length (const struct symbol *symbols, size_t count)
{
  size_t length = 1;
  for (const struct symbol *last = symbols;
       length < count && last[1].size_is_guess
       && last[1].vaddr - last->vaddr < MIN (last->size, PIECE_LIMIT)
       && last[1].vaddr - symbols->vaddr < RUN_LIMIT;
       last++)
    length++;
  return length;
}

/* Measure the functions among the COUNT symbols of RUN, whose code in FILE ends by
   END_VADDR, and take the names of the labels in them.  */
static void
measure_run (const struct elffile *file, struct symbol *run, size_t count,
	     uint64_t end_vaddr)
{
  AUTO (flow_end) struct flow flow;
  if (!flow_begin (&flow, file, run->vaddr, (size_t) (end_vaddr - run->vaddr)))
    return;
  for (size_t i = 0; i < count; i++)
    flow_add_symbol (&flow, run[i].vaddr);

  for (size_t i = 0, sure = 0; i < count;)
    {
      struct symbol *function = &run[i++];
      while (sure < count && (sure < i || may_be_label (&run[sure])))
	sure++;
      uint64_t end = flow_function_end (
	  &flow, function->vaddr, sure < count ? run[sure].vaddr : end_vaddr);
      function->proven_size = (end - function->vaddr) & (2 * RUN_LIMIT - 1);
      for (; i < count && run[i].vaddr < end; i++)
	run[i].name = NULL;
    }
}

/* Read the code of the symbols without a size, where it has something to
   tell.  */
static void
measure (struct symtab *symtab)
{
  struct symbol *end = symtab->all.items + symtab->all.count;
  for (struct symbol *run = symtab->all.items, *next; run < end; run = next)
    {
      next = run + 1;
      if (!run->size_is_guess)
	continue;
      next = run + run_length (run, (size_t) (end - run));
      bool is_needed = !symtab->is_complete;
      for (const struct symbol *at = run + 1; at < next; at++)
	is_needed |= may_be_label (at);
      uint64_t end_vaddr = next[-1].vaddr + MIN (next[-1].size, PIECE_LIMIT);
      if (is_needed)
	measure_run (&symtab->files[0], run, (size_t) (next - run),
		     next < end ? MIN (end_vaddr, next->vaddr) : end_vaddr);
    }
}

/* Drop the symbols that have lost their names, and fit the others together.  */
static void
link_symbols (struct symtab *symtab)
{
  struct symbol *all = symtab->all.items;
  uint32_t kept = 0;
  uint32_t outer = 0;
  uint64_t outer_end = 0;
  for (size_t i = 0; i < symtab->all.count; i++)
    {
      if (all[i].name == NULL)
	continue;
      struct symbol *symbol = &all[kept];
      *symbol = all[i];
      if (kept != 0 && symbol[-1].size_is_guess)
	symbol[-1].size
	    = MIN (symbol[-1].size, symbol->vaddr - symbol[-1].vaddr);
      symbol->outer = symbol->vaddr < outer_end ? outer : kept;
      if (!symbol->size_is_guess && symbol->vaddr + symbol->size > outer_end)
	{
	  outer = kept;
	  outer_end = symbol->vaddr + symbol->size;
	}
      kept++;
    }
  symtab->all.count = kept;
}

void
symtab_arrange (struct symtab *symtab,
		bool (*starts_fde) (void *context, uint64_t vaddr),
		void *context)
{
  sort_symbols (symtab, starts_fde, context);
  measure (symtab);
  link_symbols (symtab);
}

void
symtab_end (struct symtab *symtab)
{
  if (symtab == NULL)
    return;
  for (size_t i = 0; i < COUNT_OF (symtab->files); i++)
    elffile_close (&symtab->files[i]);
  map_clear (&symtab->by_name);
  map_clear (&symtab->apart);
  free (symtab->next_of_name);
  free (symtab->schemes);
  free (symtab->all.items);
  free (symtab);
}

const struct symbol *
symtab_find (const struct symtab *symtab, uint64_t vaddr)
{
  size_t rank = SORT_RANK_IN (&symtab->all, vaddr);
  if (rank == 0)
    return NULL;
  const struct symbol *symbol = &symtab->all.items[rank - 1];
  if (vaddr - symbol->vaddr >= symbol->size)
    symbol = &symtab->all.items[symbol->outer];
  return vaddr - symbol->vaddr < symbol->size ? symbol : NULL;
}

size_t
symtab_base_length (const struct symbol *symbol)
{
  return symbol->kind == SYMBOL_GO ? strlen (symbol->name)
				   : demangle_base_length (symbol->name);
}

static uint64_t
name_key (const struct symbol *symbol)
{
  return hash_bytes (symbol->name, symtab_base_length (symbol), symbol->kind);
}

/* Return a number for the source file of SYMBOL, or zero if it is not
   static.  Link-time optimisation numbers namesakes instead.  */
static uint64_t
file_key (const struct symbol *symbol)
{
  const char *number = strstr (symbol->name, ".lto_priv.");
  if (number != NULL)
    return 1 + strtoul (number + strlen (".lto_priv."), NULL, 10);
  return symbol->file != NULL ? hash_text (symbol->file, 0) | 1 : 0;
}

static void
chain_names (struct symtab *symtab)
{
  symtab->next_of_name = xcalloc (symtab->all.count, sizeof (uint32_t));
  for (uint32_t i = 0; i < symtab->all.count; i++)
    {
      uint64_t name = name_key (&symtab->all.items[i]);
      symtab->next_of_name[i] = map_get_index (&symtab->by_name, name);
      map_put_index (&symtab->by_name, name, i);
    }
}

/* Put in SYMTAB->APART those of the chain from FIRST that their file sets
   apart.  Clones are always static, so a clone belongs to the global function
   unless its file has its own.  */
static void
compare_namesakes (struct symtab *symtab, uint32_t first)
{
  const struct symbol *all = symtab->all.items;
  bool has_global = false;
  bool has_several_files = false;
  uint64_t first_key = file_key (&all[first]);
  AUTO (map_clear) struct map originals = { 0 };
  for (uint32_t at = first; at != MAP_ABSENT; at = symtab->next_of_name[at])
    {
      uint64_t key = file_key (&all[at]);
      has_global |= key == 0;
      has_several_files |= key != first_key;
      if (all[at].name[symtab_base_length (&all[at])] != '.'
	  || all[at].file == NULL)
	*map_at (&originals, key) = true;
    }
  for (uint32_t at = first; has_several_files && at != MAP_ABSENT;
       at = symtab->next_of_name[at])
    if (!has_global || map_get (&originals, file_key (&all[at])) != 0)
      *map_at (&symtab->apart, at) = true;
}

uint64_t
symtab_scope (struct symtab *symtab, const struct symbol *symbol)
{
  uint64_t own = file_key (symbol);
  if (own == 0)
    return 0;
  if (symtab->next_of_name == NULL)
    chain_names (symtab);

  uint64_t name = name_key (symbol);
  uint32_t first = map_get_index (&symtab->by_name, name);
  if (first != MAP_ABSENT)
    compare_namesakes (symtab, first);
  map_remove (&symtab->by_name, name);
  uint64_t index = (uint64_t) (symbol - symtab->all.items);
  return map_get (&symtab->apart, index) != 0 ? own : 0;
}
