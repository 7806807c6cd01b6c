/* The names of the code in a binary, from wherever it keeps them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/symbols.h"

#include <lzma.h>

#include "cfi/cfi.h"
#include "elf/demangle.h"
#include "elf/plt.h"
#include "elf/schemes.h"
#include "store/debugfile.h"
#include "store/extent.h"
#include "util/alloc.h"
#include "util/buffer.h"
#include "util/file.h"
#include "util/log.h"

#define MINI_DEBUG_LIMIT ((size_t) 256 << 20)
#define CHUNK_SIZE 65536

/* Open the ELF file that is packed in the .gnu_debugdata of FILE.  */
static bool
open_mini_debug (const struct elffile *file, struct elffile *mini)
{
  struct cursor packed = elffile_cursor (file, ".gnu_debugdata");
  lzma_stream stream = LZMA_STREAM_INIT;
  if (packed.size == 0
      || lzma_stream_decoder (&stream, MINI_DEBUG_LIMIT, 0) != LZMA_OK)
    return false;

  AUTO_FREE struct buffer image = { 0 };
  lzma_ret status = LZMA_OK;
  stream.next_in = packed.data;
  stream.avail_in = packed.size;
  while (status == LZMA_OK && image.size < MINI_DEBUG_LIMIT)
    {
      stream.next_out = buffer_extend (&image, CHUNK_SIZE);
      stream.avail_out = CHUNK_SIZE;
      status = lzma_code (&stream, LZMA_FINISH);
      image.size -= stream.avail_out;
    }
  lzma_end (&stream);

  return status == LZMA_STREAM_END
	 && elffile_adopt (mini, file_from_memory (image.data, image.size));
}

static void
read_go_table (struct binary *binary, struct symtab *symtab)
{
  const struct golang *golang = binary_golang (binary);
  struct golang_function function;
  for (size_t i = 0; i < golang_count (golang); i++)
    if (golang_function (golang, i, &function)
	&& binary_segment (binary, function.vaddr) != NULL)
      VECTOR_ADD (&symtab->all, .vaddr = function.vaddr, .size = function.size,
		  .name = function.name, .kind = SYMBOL_GO);
}

static bool
starts_fde (void *context, uint64_t vaddr)
{
  struct fde_range range;
  return cfi_range (binary_cfi (context), vaddr, &range)
	 && range.vaddr == vaddr;
}

static void
check_go_table (struct binary *binary)
{
  if (!golang_is_rejected (binary_golang (binary)) || binary->has_warned_of_go)
    return;
  binary->has_warned_of_go = true;
  log_warning (_ ("names, lines or callers of %s may be left out: its Go "
		  "function table is damaged or of an unknown kind; build it "
		  "again, without stripping it"),
	       binary->path);
}

static struct symtab *
read_symbols (struct binary *binary)
{
  struct symtab *symtab = xcalloc (1, sizeof *symtab);
  struct elffile *own = &symtab->files[0];
  struct elffile *debug = &symtab->files[1];
  struct elffile *mini = &symtab->files[2];
  const struct golang *golang = binary_golang (binary);
  bool is_open = elffile_open (own, binary_fd (binary));

  symtab->is_complete
      = symtab_read (symtab, own, SHT_SYMTAB, golang)
	|| (binary->kind != BINARY_KERNEL && debugfile_open (binary, debug)
	    && symtab_read (symtab, debug, SHT_SYMTAB, golang));
  if (is_open && !symtab->is_complete)
    {
      symtab_read (symtab, own, SHT_DYNSYM, golang);
      symtab->is_complete = open_mini_debug (own, mini)
			    && symtab_read (symtab, mini, SHT_SYMTAB, golang);
      read_go_table (binary, symtab);
    }
  check_go_table (binary);
  plt_read (own, symtab);
  symtab_arrange (symtab, starts_fde, binary);
  for (size_t i = 0; i < COUNT_OF (symtab->files); i++)
    elffile_detach (&symtab->files[i]);
  return symtab;
}

struct symtab *
symbols_of (struct binary *binary)
{
  const struct debuginfod *servers = &binary->table->debuginfod;
  if (binary->symtab == NULL
      || (binary->debug.was_offline && !binary->symtab->is_complete
	  && debuginfod_is_usable (servers)))
    {
      symtab_end (binary->symtab);
      binary->debug.was_offline = !servers->is_allowed;
      binary->symtab = read_symbols (binary);
    }
  return binary->symtab;
}

const struct symbol *
symbols_find (struct binary *binary, uint64_t vaddr)
{
  const struct symtab *symtab = symbols_of (binary);
  const struct symbol *symbol = symtab_find (symtab, vaddr);
  if (symbol == NULL || !symbol->size_is_guess)
    return symbol;

  /* Functions that the table leaves out may lie before the next symbol.  */
  struct fde_range range;
  if (cfi_range (binary_cfi (binary), vaddr, &range))
    return range.vaddr <= symbol->vaddr ? symbol : NULL;
  return symtab->is_complete || vaddr - symbol->vaddr < symbol->proven_size
	     ? symbol
	     : NULL;
}

bool
symbols_range (struct binary *binary, uint64_t vaddr, struct fde_range *range)
{
  const struct symbol *symbol = symbols_find (binary, vaddr);
  if (symbol == NULL)
    return cfi_range (binary_cfi (binary), vaddr, range);
  *range = (struct fde_range){ symbol->vaddr, symbol->size };
  return true;
}

static enum demangle_scheme
scheme_of (struct symtab *symtab, const struct symbol *symbol)
{
  if (symtab->schemes == NULL && schemes_are_needed (symbol->name))
    {
      symtab->schemes = xcalloc (symtab->all.count, 1);
      schemes_detect (symtab, symtab->schemes);
    }
  return symtab->schemes != NULL ? symtab->schemes[symbol - symtab->all.items]
				 : 0;
}

/* An extent that starts in a known function has missed where that ends.  */
static struct fde_range
nameless_range (struct binary *binary, uint64_t vaddr)
{
  struct fde_range range;
  struct fde_range known;
  return cfi_range (binary_cfi (binary), vaddr, &range)
		 || (extent_find (binary, vaddr, &range)
		     && !symbols_range (binary, range.vaddr, &known))
	     ? range
	     : (struct fde_range){ vaddr, 1 };
}

void
symbols_name (struct binary *binary, uint64_t vaddr, struct symbol_name *name)
{
  const struct symbol *symbol = symbols_find (binary, vaddr);
  if (symbol == NULL)
    {
      struct fde_range range = nameless_range (binary, vaddr);
      *name = (struct symbol_name){ .vaddr = range.vaddr, .size = range.size };
      name->name
	  = xasprintf ("%s+0x%" PRIx64, basename (binary->path), range.vaddr);
      name->linkage_name = xstrdup (name->name);
      return;
    }

  *name
      = (struct symbol_name){ .vaddr = symbol->vaddr,
			      .size = symbol->size,
			      .symbol = symbol,
			      .scope = symtab_scope (binary->symtab, symbol) };
  name->linkage_name = xstrndup (symbol->name, symtab_base_length (symbol));
  name->name
      = demangle_as (scheme_of (binary->symtab, symbol), name->linkage_name);
  if (symbol->kind == SYMBOL_STUB)
    {
      AUTO (symbols_name_free) struct symbol_name target = *name;
      name->linkage_name = xasprintf ("%s@plt", target.linkage_name);
      name->name = xasprintf ("%s@plt", target.name);
    }
}

void
symbols_name_free (struct symbol_name *name)
{
  free (name->linkage_name);
  free (name->name);
}
