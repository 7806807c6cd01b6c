/* The table of symbols that gprof reads with -S.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/syms.h"

#include "cfi/cfi.h"
#include "elf/demangle.h"
#include "store/binaries.h"
#include "store/symbols.h"
#include "util/alloc.h"
#include "util/text.h"

/* gprof reads lines of up to 1023 bytes.  */
#define NAME_LIMIT 990

/* A shorter gap between functions is taken for padding.  */
#define PADDING_LIMIT 64

/* In a gap, the steps of the search grow by a byte after each so many.  */
#define STEP_GROWTH 65536

static void
put_line (FILE *stream, const struct binary *binary, uint64_t vaddr, char type,
	  char *name)
{
  AUTO_FREE char *safe = text_escape (name);
  for (char *at = safe; (at = strchr (at, ' ')) != NULL;)
    *at = '_';
  fprintf (stream, "%0*" PRIx64 " %c %.*s\n", 2 * (int) binary->word_size,
	   vaddr, type, NAME_LIMIT, safe);
  free (name);
}

static void
put_nameless (FILE *stream, const struct binary *binary, uint64_t vaddr)
{
  put_line (stream, binary, vaddr, 'T',
	    xasprintf ("%s+0x%" PRIx64, basename (binary->path), vaddr));
}

static void
put_symbol (FILE *stream, const struct binary *binary,
	    const struct symbol *symbol)
{
  size_t length = demangle_unversioned_length (symbol->name);
  put_line (
      stream, binary, symbol->vaddr, symbol->is_local ? 't' : 'T',
      xasprintf ("%.*s%s", length < NAME_LIMIT ? (int) length : NAME_LIMIT,
		 symbol->name, symbol->kind == SYMBOL_STUB ? "@plt" : ""));
}

/* gprof charges all code to the symbol before it, so what lies from LOW to HIGH
   and has none needs names too.  */
static void
put_between (FILE *stream, struct binary *binary, uint64_t low, uint64_t high)
{
  uint64_t gap = low;
  for (uint64_t at = low; at < high;)
    {
      struct fde_range range;
      if (!cfi_range (binary_cfi (binary), at, &range))
	{
	  uint64_t step = 1 + (at - gap) / STEP_GROWTH;
	  at += step < high - at ? step : high - at;
	  continue;
	}
      uint64_t start = MAX (range.vaddr, gap);
      uint64_t left = range.size - (at - range.vaddr);
      if (start - gap >= PADDING_LIMIT)
	put_nameless (stream, binary, gap);
      put_nameless (stream, binary, start);
      gap = at += left < high - at ? left : high - at;
    }
  if (high - gap >= PADDING_LIMIT)
    put_nameless (stream, binary, gap);
}

/* Return where the code of SYMBOL ends.  */
static uint64_t
end_of (struct binary *binary, const struct symbol *symbol)
{
  struct fde_range range;
  uint64_t end = symbol->vaddr + symbol->size;
  if (symbol->size_is_guess && symbol->size != 0
      && symbols_find (binary, end - 1) != symbol)
    return cfi_range (binary_cfi (binary), symbol->vaddr, &range)
	       ? range.vaddr + range.size
	       : symbol->vaddr + (symbol->proven_size ?: 1U);
  return end;
}

void
gmon_list_symbols (FILE *stream, struct binary *binary)
{
  const struct symtab *symbols = symbols_of (binary);
  size_t next = 0;
  uint64_t end = 0;
  VECTOR_FOREACH (segment, &binary->segments)
    {
      uint64_t covered = segment->vaddr;
      end = covered + segment->size;
      for (; next < symbols->all.count && symbols->all.items[next].vaddr < end;
	   next++)
	{
	  const struct symbol *symbol = &symbols->all.items[next];
	  if (covered < symbol->vaddr)
	    put_between (stream, binary, covered, symbol->vaddr);
	  put_symbol (stream, binary, symbol);
	  if (end_of (binary, symbol) > covered)
	    covered = end_of (binary, symbol);
	}
      if (covered < end)
	put_between (stream, binary, covered, end);
    }

  /* gprof gives the last symbol no code.  */
  put_line (stream, binary, end + end % 2, 'T', xstrdup ("<end>"));
  binaries_release (binary);
}
