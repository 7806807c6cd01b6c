/* Names for PLT stubs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/plt.h"

/* A stub reaches to the next, but takes no more than the largest slot.  */
#define STUB_SIZE_LIMIT 24

/* Real files have a few sections of stubs, and of relocations.  */
#define SECTION_LIMIT 8

struct search
{
  const struct elffile *file;
  /* Each has a NULL name until that is found.  */
  VECTOR (struct symbol) stubs;
  /* From the address of a GOT slot, or of an indirect function's resolver,
     to the index of a stub.  */
  struct map by_slot;
  struct map by_resolver;
};

bool
plt_is_section (const char *name)
{
  return strcmp (name, ".plt") == 0 || startswith (name, ".plt.")
	 || strcmp (name, ".iplt") == 0;
}

static void
find_stubs (struct search *search, const struct elffile_section *section,
	    uint64_t got_vaddr)
{
  Elf_Data *code = elffile_data (search->file, section->scn);
  struct symbol *last = NULL;
  for (size_t at = 0; code != NULL && at < code->d_size;)
    {
      uint64_t slot;
      size_t left = code->d_size - at;
      struct symbol stub = { .vaddr = section->header.sh_addr + at,
			     .size = MIN (left, STUB_SIZE_LIMIT),
			     .kind = SYMBOL_STUB };
      size_t length = search->file->arch->plt_stub (
	  (const unsigned char *) code->d_buf + at, left, stub.vaddr,
	  got_vaddr, &slot);
      if (length != 0)
	{
	  if (last != NULL && last->size > stub.vaddr - last->vaddr)
	    last->size = stub.vaddr - last->vaddr;
	  map_put_index (&search->by_slot, slot,
			 (uint32_t) search->stubs.count);
	  VECTOR_PUSH (&search->stubs, stub);
	  last = &search->stubs.items[search->stubs.count - 1];
	}
      at += length > 8 ? 16 : 8;
    }
}

static void
read_relocations (struct search *search, const struct elffile_section *section)
{
  const struct elffile *file = search->file;
  GElf_Shdr header;
  Elf_Scn *linked = elf_getscn (file->elf, section->header.sh_link);
  Elf_Data *table = elffile_data (file, linked);
  Elf_Data *names = table != NULL && gelf_getshdr (linked, &header) != NULL
			? elffile_linked (file, &header)
			: NULL;
  Elf_Data *data = elffile_data (file, section->scn);

  for (int i = 0;; i++)
    {
      GElf_Rela entry;
      GElf_Rel plain;
      if (gelf_getrel (data, i, &plain) != NULL)
	entry = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
      else if (gelf_getrela (data, i, &entry) == NULL)
	break;

      GElf_Sym symbol;
      uint32_t stub = map_get_index (&search->by_slot, entry.r_offset);
      if (stub == MAP_ABSENT)
	continue;
      if (GELF_R_SYM (entry.r_info) == 0)
	map_put_index (&search->by_resolver, (uint64_t) entry.r_addend, stub);
      else if (gelf_getsym (table, (int) GELF_R_SYM (entry.r_info), &symbol)
	       != NULL)
	search->stubs.items[stub].name
	    = elffile_string (names, symbol.st_name);
    }
}

/* The relocation for an indirect function has no symbol, just the address of
   the resolver, which bears the function's name.  */
static void
name_indirect (struct search *search, const struct symtab *symtab)
{
  for (size_t i = 0; search->by_resolver.count != 0 && i < symtab->all.count;
       i++)
    {
      const struct symbol *symbol = &symtab->all.items[i];
      uint32_t index = map_get_index (&search->by_resolver, symbol->vaddr);
      if (index == MAP_ABSENT)
	continue;
      const char **name = &search->stubs.items[index].name;
      if (*name == NULL || strcspn (symbol->name, "@") < strcspn (*name, "@"))
	*name = symbol->name;
    }
}

void
plt_read (const struct elffile *file, struct symtab *symtab)
{
  if (file->arch == NULL)
    return;
  GElf_Shdr got;
  if (elffile_section (file, ".got.plt", &got) == NULL
      && elffile_section (file, ".got", &got) == NULL)
    got.sh_addr = 0;

  struct search search = { .file = file };
  unsigned seen = 0;
  ELFFILE_FOREACH (at, file)
    if (plt_is_section (at.name) && seen++ < SECTION_LIMIT)
      find_stubs (&search, &at, got.sh_addr);
  seen = 0;
  ELFFILE_FOREACH (at, file)
    if (search.stubs.count != 0
	&& (at.header.sh_type == SHT_RELA || at.header.sh_type == SHT_REL)
	&& (at.header.sh_flags & SHF_ALLOC) != 0 && seen++ < SECTION_LIMIT)
      read_relocations (&search, &at);
  name_indirect (&search, symtab);

  VECTOR_FOREACH (stub, &search.stubs)
    if (stub->name != NULL && stub->name[0] != '\0')
      VECTOR_PUSH (&symtab->all, *stub);
  free (search.stubs.items);
  map_clear (&search.by_slot);
  map_clear (&search.by_resolver);
}
