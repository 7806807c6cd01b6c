/* Names for PLT stubs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/plt.h"

#include <string.h>

#include "cfi/cfi.h"

/* A stub whose name is still to be found.  */
struct stub
{
  uint64_t vaddr;
  uint64_t size;
  const char *name;
};

struct search
{
  const struct binary *binary;
  const struct elffile *file;
  VECTOR (struct stub) stubs;
  /* From the address of a GOT slot, or of an indirect function's resolver,
     to the index of a stub plus one.  */
  struct map by_slot;
  struct map by_resolver;
};

static void
find_stubs (struct search *search, Elf_Scn *section, const GElf_Shdr *header,
	    uint64_t got_vaddr)
{
  Elf_Data *code = elffile_data (search->file, section);
  size_t first = search->stubs.count;
  for (size_t at = 0; code != NULL && at < code->d_size;)
    {
      uint64_t slot;
      struct stub stub = { header->sh_addr + at, code->d_size - at, NULL };
      size_t length = search->binary->arch->plt_stub (
	  (const unsigned char *) code->d_buf + at, code->d_size - at,
	  stub.vaddr, got_vaddr, &slot);
      if (length != 0)
	{
	  /* A stub reaches to the next, but takes no more than a slot.  */
	  struct stub *previous
	      = search->stubs.count > first
		    ? &search->stubs.items[search->stubs.count - 1]
		    : NULL;
	  if (previous != NULL
	      && previous->size > stub.vaddr - previous->vaddr)
	    previous->size = stub.vaddr - previous->vaddr;
	  if (stub.size > 24)
	    stub.size = 24;
	  VECTOR_PUSH (&search->stubs, stub);
	  *map_at (&search->by_slot, slot) = search->stubs.count;
	}
      at += length > 8 ? 16 : 8;
    }
}

static void
read_relocations (struct search *search, Elf_Scn *section,
		  const GElf_Shdr *header)
{
  const struct elffile *file = search->file;
  GElf_Shdr table_header;
  Elf_Scn *table_section = elf_getscn (file->elf, header->sh_link);
  Elf_Data *table
      = header->sh_link != 0 ? elffile_data (file, table_section) : NULL;
  Elf_Data *names
      = table != NULL && gelf_getshdr (table_section, &table_header) != NULL
	    ? elffile_data (file, elf_getscn (file->elf, table_header.sh_link))
	    : NULL;
  Elf_Data *data = elffile_data (file, section);

  for (int i = 0; data != NULL; i++)
    {
      GElf_Rela entry = { 0 };
      GElf_Rel plain;
      if (header->sh_type == SHT_REL && gelf_getrel (data, i, &plain) != NULL)
	entry = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
      else if (header->sh_type == SHT_REL
	       || gelf_getrela (data, i, &entry) == NULL)
	break;

      GElf_Sym symbol;
      uint64_t stub = map_get (&search->by_slot, entry.r_offset);
      if (stub == 0)
	continue;
      if (GELF_R_SYM (entry.r_info) == 0)
	*map_at (&search->by_resolver, (uint64_t) entry.r_addend) = stub;
      else if (gelf_getsym (table, (int) GELF_R_SYM (entry.r_info), &symbol)
	       != NULL)
	search->stubs.items[stub - 1].name
	    = elffile_string (names, symbol.st_name);
    }
}

/* The relocation for an indirect function has no symbol, just the address of
   the resolver, which bears the function's name.  */
static void
name_indirect (struct search *search, const struct symbols *symbols)
{
  for (size_t i = 0; search->by_resolver.count != 0 && i < symbols->all.count;
       i++)
    {
      const struct symbol *symbol = &symbols->all.items[i];
      uint64_t index = map_get (&search->by_resolver, symbol->vaddr);
      struct stub *stub = index != 0 ? &search->stubs.items[index - 1] : NULL;
      if (stub != NULL
	  && (stub->name == NULL
	      || strcspn (symbol->name, "@") < strcspn (stub->name, "@")))
	stub->name = symbol->name;
    }
}

void
plt_read (const struct binary *binary, const struct elffile *file,
	  struct symbols *symbols)
{
  if (binary->arch == NULL)
    return;
  struct search search = { .binary = binary, .file = file };
  GElf_Shdr header;
  const char *name;
  uint64_t got_vaddr
      = elffile_section (file, ".got.plt", &header) != NULL
		|| elffile_section (file, ".got", &header) != NULL
	    ? header.sh_addr
	    : 0;

  /* Real files have a few such sections; the bounds are for the others.  */
  unsigned budget = 8;
  for (Elf_Scn *section = NULL;
       budget > 0
       && (section = elffile_next (file, section, &header, &name)) != NULL;)
    if (cfi_is_plt_name (name))
      {
	find_stubs (&search, section, &header, got_vaddr);
	budget--;
      }
  budget = 8;
  for (Elf_Scn *section = NULL;
       budget > 0 && search.stubs.count != 0
       && (section = elffile_next (file, section, &header, &name)) != NULL;)
    if ((header.sh_type == SHT_RELA || header.sh_type == SHT_REL)
	&& (header.sh_flags & SHF_ALLOC) != 0)
      {
	read_relocations (&search, section, &header);
	budget--;
      }
  name_indirect (&search, symbols);

  for (size_t i = 0; i < search.stubs.count; i++)
    {
      const struct stub *stub = &search.stubs.items[i];
      struct symbol symbol = { .vaddr = stub->vaddr,
			       .size = stub->size,
			       .name = stub->name,
			       .kind = SYMBOL_STUB };
      if (stub->name != NULL && stub->name[0] != '\0')
	VECTOR_PUSH (&symbols->all, symbol);
    }
  free (search.stubs.items);
  map_clear (&search.by_slot);
  map_clear (&search.by_resolver);
}
