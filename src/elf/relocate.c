/* Linking a kernel module, so that it reads like any other binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* libdwfl relocates modules too, but only by absolute relocations, which leaves
   every call pointing at itself; and it gives imports no address.  */

#include "elf/relocate.h"

#include "elf/image.h"
#include "util/alloc.h"

#define CODE_LIMIT ((uint64_t) 256 << 20)
#define IMPORT_SIZE 4

/* The first section of the result.  */
#define TEXT_INDEX 1

/* Where a section of the input goes.  */
struct piece
{
  /* Zero for DWARF, whose references are offsets.  */
  uint64_t vaddr;
  bool is_code;
  /* Its bytes in the image; SIZE is zero if it has none.  */
  size_t offset;
  size_t size;
};

struct linker
{
  const struct elffile *file;
  struct image image;
  size_t piece_count;
  struct piece *pieces;
  Elf_Data *symbols;
  Elf_Data *names;
  size_t symbol_count;
  /* Each symbol that is imported has a place from here on.  */
  uint64_t imports_vaddr;
};

static bool
lay_out (struct linker *linker)
{
  uint64_t vaddr = RELOCATE_TEXT_VADDR;
  ELFFILE_FOREACH (at, linker->file)
    {
      struct piece *piece = &linker->pieces[elf_ndxscn (at.scn)];
      if ((at.header.sh_flags & SHF_EXECINSTR) != 0)
	{
	  if (at.header.sh_size > CODE_LIMIT)
	    return false;
	  *piece = (struct piece){ .vaddr = vaddr, .is_code = true };
	  vaddr += (at.header.sh_size + 15) & ~(uint64_t) 15;
	}
      else if ((at.header.sh_flags & SHF_ALLOC) != 0)
	piece->vaddr = RELOCATE_TEXT_VADDR + 2 * CODE_LIMIT;
      else if (at.header.sh_type == SHT_SYMTAB)
	{
	  linker->symbols = elffile_data (linker->file, at.scn);
	  linker->names = elffile_linked (linker->file, &at.header);
	}
    }

  linker->imports_vaddr = vaddr;
  if (linker->symbols != NULL)
    linker->symbol_count = linker->symbols->d_size / sizeof (Elf64_Sym);
  return linker->names != NULL && vaddr - RELOCATE_TEXT_VADDR <= CODE_LIMIT;
}

/* Fill *SYMBOL with symbol INDEX at its new address.  Return whether it
   stands for code.  */
static bool
place_symbol (const struct linker *linker, size_t index, GElf_Sym *symbol)
{
  if (index >= linker->symbol_count
      || gelf_getsym (linker->symbols, (int) index, symbol) == NULL)
    *symbol = (GElf_Sym){ 0 };
  else if (symbol->st_shndx == SHN_UNDEF && index != 0)
    {
      symbol->st_value = linker->imports_vaddr + index * IMPORT_SIZE;
      symbol->st_size = IMPORT_SIZE;
      return true;
    }
  else if (symbol->st_shndx < linker->piece_count)
    {
      symbol->st_value += linker->pieces[symbol->st_shndx].vaddr;
      return linker->pieces[symbol->st_shndx].is_code;
    }
  return false;
}

static void
add_symbols (struct linker *linker)
{
  AUTO_FREE struct buffer table = { 0 };
  for (size_t i = 0; i < linker->symbol_count; i++)
    {
      GElf_Sym symbol;
      bool is_code = place_symbol (linker, i, &symbol);
      symbol.st_shndx = is_code ? TEXT_INDEX : SHN_UNDEF;
      buffer_add (&table, &symbol, sizeof symbol);
    }
  image_add_symbols (&linker->image, &table, linker->names->d_buf,
		     linker->names->d_size);
}

/* Copy any code to TEXT_OFFSET, and add the DWARF.  */
static void
copy_sections (struct linker *linker, size_t text_offset)
{
  struct image *image = &linker->image;
  ELFFILE_FOREACH (at, linker->file)
    {
      struct piece *piece = &linker->pieces[elf_ndxscn (at.scn)];
      Elf_Data *data = piece->is_code || startswith (at.name, ".debug_")
			   ? elffile_data (linker->file, at.scn)
			   : NULL;
      if (data == NULL
	  || (piece->is_code && data->d_size != at.header.sh_size))
	continue;
      GElf_Shdr header = { .sh_type = SHT_PROGBITS, .sh_size = data->d_size };
      if (piece->is_code)
	image->code_offset = text_offset;
      piece->size = data->d_size;
      piece->offset
	  = piece->is_code
		? text_offset + (size_t) (piece->vaddr - RELOCATE_TEXT_VADDR)
		: image_add (image, at.name, header, NULL);
      memcpy (image->bytes.data + piece->offset, data->d_buf, data->d_size);
    }
}

/* Apply RELOCATION to PIECE, if it is of a kind that DWARF or calls use.  */
static void
apply (struct linker *linker, const struct piece *piece,
       const GElf_Rela *relocation)
{
  static const struct
  {
    unsigned machine;
    unsigned type;
    /* The size of the field, and how far the value is shifted for it.  */
    unsigned bits;
    unsigned shift;
    bool is_relative;
  } kinds[] = {
    { EM_X86_64, R_X86_64_64, 64, 0, false },
    { EM_X86_64, R_X86_64_32, 32, 0, false },
    { EM_X86_64, R_X86_64_PC32, 32, 0, true },
    { EM_X86_64, R_X86_64_PLT32, 32, 0, true },
    { EM_AARCH64, R_AARCH64_ABS64, 64, 0, false },
    { EM_AARCH64, R_AARCH64_ABS32, 32, 0, false },
    { EM_AARCH64, R_AARCH64_CALL26, 26, 2, true },
    { EM_AARCH64, R_AARCH64_JUMP26, 26, 2, true },
  };

  size_t i = 0;
  while (i < COUNT_OF (kinds)
	 && (kinds[i].machine != linker->file->header.e_machine
	     || kinds[i].type != GELF_R_TYPE (relocation->r_info)))
    i++;
  if (i == COUNT_OF (kinds))
    return;
  size_t size = (kinds[i].bits + 7) / 8;
  if (size > piece->size || relocation->r_offset > piece->size - size)
    return;

  GElf_Sym symbol;
  place_symbol (linker, (size_t) GELF_R_SYM (relocation->r_info), &symbol);
  uint64_t value = symbol.st_value + (uint64_t) relocation->r_addend;
  if (kinds[i].is_relative)
    value -= piece->vaddr + relocation->r_offset;

  unsigned char *field
      = linker->image.bytes.data + piece->offset + relocation->r_offset;
  uint64_t mask = UINT64_MAX >> (64 - kinds[i].bits);
  uint64_t word = 0;
  memcpy (&word, field, size);
  word = (word & ~mask) | (value >> kinds[i].shift & mask);
  memcpy (field, &word, size);
}

static void
apply_all (struct linker *linker)
{
  ELFFILE_FOREACH (at, linker->file)
    if (at.header.sh_type == SHT_RELA
	&& at.header.sh_info < linker->piece_count)
      {
	Elf_Data *table = elffile_data (linker->file, at.scn);
	GElf_Rela relocation;
	for (int i = 0; gelf_getrela (table, i, &relocation) != NULL; i++)
	  apply (linker, &linker->pieces[at.header.sh_info], &relocation);
      }
}

static int
link_image (struct linker *linker)
{
  struct image *image = &linker->image;
  uint64_t size = linker->imports_vaddr - RELOCATE_TEXT_VADDR
		  + linker->symbol_count * IMPORT_SIZE;
  image_begin (image, linker->file->header.e_machine, 8);
  size_t text_offset
      = image_add (image, ".text",
		   (GElf_Shdr){ .sh_type = SHT_PROGBITS,
				.sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				.sh_addr = RELOCATE_TEXT_VADDR,
				.sh_size = size },
		   NULL);
  memset (image->bytes.data + text_offset, 0, (size_t) size);
  add_symbols (linker);
  copy_sections (linker, text_offset);
  apply_all (linker);
  return image_finish_file (image, RELOCATE_TEXT_VADDR, size);
}

int
relocate_file (const struct elffile *file)
{
  struct linker linker = { .file = file };
  if (HOST_BIG_ENDIAN || file->big_endian || file->word_size != 8
      || elf_getshdrnum (file->elf, &linker.piece_count) != 0)
    return -1;
  linker.pieces = xcalloc (linker.piece_count + 1, sizeof *linker.pieces);
  int fd = lay_out (&linker) ? link_image (&linker) : -1;
  free (linker.pieces);
  return fd;
}
