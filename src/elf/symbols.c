/* The names of the code in a binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/symbols.h"

#include <inttypes.h>
#include <string.h>

#include "cfi/cfi.h"
#include "elf/demangle.h"
#include "elf/symtab.h"
#include "store/debuginfod.h"
#include "util/alloc.h"
#include "util/hash.h"
#include "util/sort.h"
#include "util/text.h"

/* How many symbols ahead of their turn are fetched from memory, which saves 4 to
   6% of the time to read a large table.  */
#define LOOK_AHEAD 16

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

/* Sort SYMBOLS, keep one for each address, and drop labels inside functions.  */
static void
arrange (struct symbols *symbols)
{
  struct key
  {
    uint64_t vaddr;
    uint64_t index;
  };
  size_t count = symbols->all.count;
  const struct symbol *raw = symbols->all.items;
  struct key *keys = xmalloc (count * sizeof *keys);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct key){ raw[i].vaddr, i };
  sort_by_key (keys, count, sizeof *keys);

  struct symbol *sorted = xmalloc (count * sizeof *sorted);
  alloc_populate (sorted, count * sizeof *sorted);
  size_t kept = 0;
  uint32_t outer = 0;
  uint64_t outer_end = 0;
  for (size_t i = 0; i < count;)
    {
      if (i + LOOK_AHEAD < count)
	__builtin_prefetch (&raw[keys[i + LOOK_AHEAD].index]);
      const struct symbol *best = &raw[keys[i].index];
      for (i++; i < count && keys[i].vaddr == best->vaddr; i++)
	if (is_better (&raw[keys[i].index], best))
	  best = &raw[keys[i].index];
      if (best->size_is_guess && best->vaddr < outer_end)
	continue;

      struct symbol *symbol = &sorted[kept++];
      *symbol = *best;
      symbol->outer = symbol->vaddr < outer_end ? outer : 0;
      if (symbol->size_is_guess && i < count
	  && symbol->size > keys[i].vaddr - symbol->vaddr)
	symbol->size = keys[i].vaddr - symbol->vaddr;
      if (!symbol->size_is_guess && symbol->vaddr + symbol->size > outer_end)
	{
	  outer = (uint32_t) kept;
	  outer_end = symbol->vaddr + symbol->size;
	}
    }

  free (keys);
  free (symbols->all.items);
  symbols->all.items = sorted;
  symbols->all.count = kept;
  symbols->all.capacity = count;
}

struct symbols *
symbols_of (struct binary *binary)
{
  struct symbols *symbols = binary->symbols;
  if (symbols != NULL
      && !(symbols->was_offline && !symbols->is_complete
	   && debuginfod_is_usable (binary->table)))
    return symbols;

  symbols_end (symbols);
  symbols = binary->symbols = xcalloc (1, sizeof *symbols);
  symbols->was_offline = !binary->table->may_download;
  symtab_read (binary, symbols);
  arrange (symbols);
  return symbols;
}

void
symbols_end (struct symbols *symbols)
{
  if (symbols == NULL)
    return;
  for (size_t i = 0; i < COUNT_OF (symbols->files); i++)
    elffile_close (&symbols->files[i]);
  map_clear (&symbols->by_name);
  map_clear (&symbols->apart);
  free (symbols->next_of_name);
  free (symbols->all.items);
  free (symbols);
}

const struct symbol *
symbols_find (struct binary *binary, uint64_t vaddr)
{
  const struct symbols *symbols = symbols_of (binary);
  size_t rank = sort_rank (symbols->all.items, symbols->all.count,
			   sizeof (struct symbol), vaddr);
  if (rank == 0)
    return NULL;
  const struct symbol *symbol = &symbols->all.items[rank - 1];
  if (vaddr - symbol->vaddr >= symbol->size && symbol->outer != 0)
    symbol = &symbols->all.items[symbol->outer - 1];
  if (vaddr - symbol->vaddr >= symbol->size)
    return NULL;
  if (!symbol->size_is_guess)
    return symbol;

  /* Functions that the table leaves out may lie before the next symbol.  */
  struct fde_range range;
  if (cfi_range (binary, vaddr, &range))
    return range.vaddr <= symbol->vaddr ? symbol : NULL;
  return symbols->is_complete ? symbol : NULL;
}

static size_t
base_length (const struct symbol *symbol)
{
  return symbol->kind == SYMBOL_GO ? strlen (symbol->name)
				   : demangle_base_length (symbol->name);
}

static uint64_t
name_key (const struct symbol *symbol)
{
  return hash_bytes (symbol->name, base_length (symbol), symbol->kind);
}

/* Return a number for the source file of SYMBOL, or zero if it is not
   static.  Link-time optimisation numbers namesakes instead.  */
static uint64_t
file_key (const struct symbol *symbol)
{
  const char *number = strstr (symbol->name, ".lto_priv.");
  if (number != NULL)
    return 1 + strtoul (number + strlen (".lto_priv."), NULL, 10);
  return symbol->file != NULL
	     ? hash_bytes (symbol->file, strlen (symbol->file), 0) | 1
	     : 0;
}

static void
chain_names (struct symbols *symbols)
{
  symbols->next_of_name = xcalloc (symbols->all.count, sizeof (uint32_t));
  for (size_t i = 0; i < symbols->all.count; i++)
    {
      uint64_t *first
	  = map_at (&symbols->by_name, name_key (&symbols->all.items[i]));
      symbols->next_of_name[i] = (uint32_t) *first;
      *first = i + 1;
    }
}

/* Put in SYMBOLS->APART those of the chain from FIRST that their file sets apart.
   Clones are always static, so a clone belongs to the global function unless its
   file has its own.  */
static void
compare_namesakes (struct symbols *symbols, uint32_t first)
{
  const struct symbol *all = symbols->all.items;
  bool has_global = false;
  bool has_several_files = false;
  uint64_t first_key = file_key (&all[first - 1]);
  struct map originals = { 0 };
  for (uint32_t at = first; at != 0; at = symbols->next_of_name[at - 1])
    {
      const struct symbol *symbol = &all[at - 1];
      uint64_t key = file_key (symbol);
      has_global |= key == 0;
      has_several_files |= key != first_key;
      if (symbol->name[base_length (symbol)] != '.' || symbol->file == NULL)
	*map_at (&originals, key) = true;
    }
  for (uint32_t at = first; has_several_files && at != 0;
       at = symbols->next_of_name[at - 1])
    if (!has_global || map_get (&originals, file_key (&all[at - 1])) != 0)
      *map_at (&symbols->apart, at - 1) = true;
  map_clear (&originals);
}

uint64_t
symbols_scope (struct symbols *symbols, const struct symbol *symbol)
{
  uint64_t own = file_key (symbol);
  if (own == 0)
    return 0;
  if (symbols->next_of_name == NULL)
    chain_names (symbols);

  uint64_t name = name_key (symbol);
  uint32_t first = (uint32_t) map_get (&symbols->by_name, name);
  if (first != 0)
    compare_namesakes (symbols, first);
  map_remove (&symbols->by_name, name);
  uint64_t index = (uint64_t) (symbol - symbols->all.items);
  return map_get (&symbols->apart, index) != 0 ? own : 0;
}

void
symbols_name (struct binary *binary, uint64_t vaddr, struct symbol_name *name)
{
  const struct symbol *symbol = symbols_find (binary, vaddr);
  if (symbol == NULL)
    {
      struct fde_range range;
      if (!cfi_range (binary, vaddr, &range))
	range = (struct fde_range){ vaddr, 1 };
      *name = (struct symbol_name){ .vaddr = range.vaddr, .size = range.size };
      name->name = xasprintf ("%s+0x%" PRIx64, text_base_name (binary->path),
			      range.vaddr);
      name->linkage_name = xstrdup (name->name);
      return;
    }

  *name = (struct symbol_name){ .vaddr = symbol->vaddr,
				.size = symbol->size,
				.symbol = symbol,
				.scope
				= symbols_scope (binary->symbols, symbol) };
  name->linkage_name = xstrndup (symbol->name, base_length (symbol));
  name->name = demangle (name->linkage_name, false);
  if (symbol->kind == SYMBOL_STUB)
    {
      struct symbol_name target = *name;
      name->linkage_name = xasprintf ("%s@plt", target.linkage_name);
      name->name = xasprintf ("%s@plt", target.name);
      symbols_name_free (&target);
    }
}

void
symbols_name_free (struct symbol_name *name)
{
  free (name->linkage_name);
  free (name->name);
}
