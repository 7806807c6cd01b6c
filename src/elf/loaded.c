/* The data of an ELF file as the dynamic linker leaves it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/loaded.h"

#include "util/alloc.h"
#include "util/file.h"

/* Linkers make one for data and one for the PLT.  */
#define RELOCATION_SECTION_LIMIT 8

bool
loaded_section (const struct elffile *file, uint64_t vaddr, GElf_Shdr *header)
{
  ELFFILE_FOREACH (at, file)
    if ((at.header.sh_flags & SHF_ALLOC) != 0
	&& vaddr - at.header.sh_addr < at.header.sh_size
	&& elffile_is_sane (file, at.scn))
      {
	*header = at.header;
	return true;
      }
  return false;
}

unsigned char *
loaded_read (const struct elffile *file, uint64_t vaddr, uint64_t size)
{
  GElf_Shdr header;
  if (!loaded_section (file, vaddr, &header)
      || size > header.sh_size - (vaddr - header.sh_addr))
    return NULL;
  unsigned char *bytes = xmalloc ((size_t) size);
  if (file_read_at (file->fd, bytes, (size_t) size,
		    header.sh_offset + (vaddr - header.sh_addr)))
    return bytes;
  free (bytes);
  return NULL;
}

/* In data, every relocation that matters sets a word to a symbol, if it has
   one, plus an addend.  Those without addends have theirs in place.  */
void
loaded_relocate (const struct elffile *file, uint64_t vaddr,
		 unsigned char *bytes, size_t size)
{
  unsigned sections = 0;
  ELFFILE_FOREACH (at, file)
    {
      if (at.header.sh_type != SHT_RELA
	  || (at.header.sh_flags & SHF_ALLOC) == 0
	  || sections++ >= RELOCATION_SECTION_LIMIT)
	continue;
      Elf_Data *table = elffile_data (file, at.scn);
      Elf_Data *symbols = elffile_linked (file, &at.header);
      GElf_Rela entry;
      for (int i = 0; gelf_getrela (table, i, &entry) != NULL; i++)
	{
	  uint64_t into = entry.r_offset - vaddr;
	  int index = (int) GELF_R_SYM (entry.r_info);
	  GElf_Sym symbol = { 0 };
	  if (into < size && size - into >= file->word_size
	      && (index == 0 || gelf_getsym (symbols, index, &symbol) != NULL))
	    buffer_store (bytes + into,
			  symbol.st_value + (uint64_t) entry.r_addend,
			  file->word_size, file->big_endian);
	}
    }
}
