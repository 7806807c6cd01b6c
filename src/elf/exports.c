/* Looking up symbols of any type by name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/exports.h"

#include "util/file.h"
#include "util/text.h"

/* Linkers make far shorter chains.  */
#define CHAIN_LIMIT 64

static Elf_Scn *
find_section (const struct elffile *file, unsigned type, GElf_Shdr *header)
{
  ELFFILE_FOREACH (at, file)
    if (at.header.sh_type == type)
      {
	*header = at.header;
	return at.scn;
      }
  return NULL;
}

bool
exports_may_have (const struct elffile *file, const char *name)
{
  GElf_Shdr header;
  struct
  {
    uint32_t buckets, first_symbol, bloom_words, bloom_shift;
  } table;
  if (file->big_endian != HOST_BIG_ENDIAN
      || find_section (file, SHT_GNU_HASH, &header) == NULL
      || !file_read_at (file->fd, &table, sizeof table, header.sh_offset)
      || table.buckets == 0)
    return false;

  uint32_t hash = (uint32_t) elf_gnu_hash (name);
  uint64_t buckets = header.sh_offset + sizeof table
		     + (uint64_t) table.bloom_words * file->word_size;
  uint32_t index;
  uint32_t chain[CHAIN_LIMIT] = { 0 };
  if (!file_read_at (file->fd, &index, sizeof index,
		     buckets + sizeof index * (hash % table.buckets))
      || index < table.first_symbol
      || pread (file->fd, chain, sizeof chain,
		(off_t) (buckets
			 + sizeof index
			       * ((uint64_t) table.buckets + index
				  - table.first_symbol)))
	     < 0)
    return false;

  /* The lowest bit ends a chain.  */
  for (size_t i = 0; i < CHAIN_LIMIT; i++)
    if ((chain[i] | 1) == (hash | 1) || (chain[i] & 1) != 0)
      return (chain[i] | 1) == (hash | 1);
  return false;
}

void
exports_find (const struct elffile *file, unsigned type,
	      const char *const *names, GElf_Sym *symbols, size_t count)
{
  GElf_Shdr header;
  Elf_Data *table = elffile_data (file, find_section (file, type, &header));
  Elf_Data *strings = table != NULL ? elffile_linked (file, &header) : NULL;
  GElf_Sym symbol;
  for (int i = 1; gelf_getsym (table, i, &symbol) != NULL; i++)
    {
      const char *name = elffile_string (strings, symbol.st_name);
      size_t index = text_find_word (name, strlen (name), names, count);
      if (index < count && symbol.st_shndx != SHN_UNDEF
	  && symbols[index].st_value == 0)
	symbols[index] = symbol;
    }
}
