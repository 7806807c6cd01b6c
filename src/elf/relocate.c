/* Linking a kernel module, so that it reads like any other binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/relocate.h"

#include "elf/image.h"
#include "util/alloc.h"
#include "util/cursor.h"
#include "util/file.h"

#define CODE_LIMIT ((uint64_t) 256 << 20)
#define IMPORT_SIZE 4

/* The sections of the result that come first.  */
#define TEXT_INDEX 1
#define NAMES_INDEX 2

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
  const struct elffile *file = linker->file;
  uint64_t vaddr = RELOCATE_TEXT_VADDR;
  GElf_Shdr header;
  const char *name;
  for (Elf_Scn *section = NULL;
       (section = elffile_next (file, section, &header, &name)) != NULL;)
    if ((header.sh_flags & SHF_EXECINSTR) != 0)
      {
	if (header.sh_size > CODE_LIMIT)
	  return false;
	linker->pieces[elf_ndxscn (section)]
	    = (struct piece){ .vaddr = vaddr, .is_code = true };
	vaddr += (header.sh_size + 15) & ~(uint64_t) 15;
      }
    else if ((header.sh_flags & SHF_ALLOC) != 0)
      linker->pieces[elf_ndxscn (section)].vaddr
	  = RELOCATE_TEXT_VADDR + 2 * CODE_LIMIT;
    else if (header.sh_type == SHT_SYMTAB)
      {
	linker->symbols = elffile_data (file, section);
	linker->names
	    = elffile_data (file, elf_getscn (file->elf, header.sh_link));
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
  struct image *image = &linker->image;
  size_t at = image_add (
      image, ".strtab",
      (GElf_Shdr){ .sh_type = SHT_STRTAB, .sh_size = linker->names->d_size });
  memcpy (image->bytes.data + at, linker->names->d_buf, linker->names->d_size);

  at = image_add (
      image, ".symtab",
      (GElf_Shdr){ .sh_type = SHT_SYMTAB,
		   .sh_size = linker->symbol_count * sizeof (Elf64_Sym),
		   .sh_link = NAMES_INDEX,
		   .sh_entsize = sizeof (Elf64_Sym),
		   .sh_addralign = 8 });
  for (size_t i = 0; i < linker->symbol_count; i++)
    {
      GElf_Sym symbol;
      bool is_code = place_symbol (linker, i, &symbol);
      symbol.st_shndx = is_code ? TEXT_INDEX : SHN_UNDEF;
      memcpy (image->bytes.data + at + i * sizeof symbol, &symbol,
	      sizeof symbol);
    }
}

/* Copy the code to TEXT_OFFSET, and add the DWARF.  Return whether there was
   any code to copy.  */
static bool
copy_sections (struct linker *linker, size_t text_offset)
{
  bool has_code = false;
  GElf_Shdr header;
  const char *name;
  for (Elf_Scn *section = NULL;
       (section = elffile_next (linker->file, section, &header, &name))
       != NULL;)
    {
      struct piece *piece = &linker->pieces[elf_ndxscn (section)];
      Elf_Data *data = piece->is_code || strncmp (name, ".debug_", 7) == 0
			   ? elffile_data (linker->file, section)
			   : NULL;
      if (data == NULL || (piece->is_code && data->d_size != header.sh_size))
	continue;
      has_code |= piece->is_code;
      piece->size = data->d_size;
      piece->offset
	  = piece->is_code
		? text_offset + (size_t) (piece->vaddr - RELOCATE_TEXT_VADDR)
		: image_add (&linker->image, name,
			     (GElf_Shdr){ .sh_type = SHT_PROGBITS,
					  .sh_size = data->d_size });
      memcpy (linker->image.bytes.data + piece->offset, data->d_buf,
	      data->d_size);
    }
  return has_code;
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
  GElf_Shdr header;
  const char *name;
  for (Elf_Scn *section = NULL;
       (section = elffile_next (linker->file, section, &header, &name))
       != NULL;)
    if (header.sh_type == SHT_RELA && header.sh_info < linker->piece_count)
      {
	Elf_Data *table = elffile_data (linker->file, section);
	GElf_Rela relocation;
	for (int i = 0; gelf_getrela (table, i, &relocation) != NULL; i++)
	  apply (linker, &linker->pieces[header.sh_info], &relocation);
      }
}

/* An image's segment has no bytes; give it the SIZE at OFFSET.  */
static void
fill_segment (struct image *image, size_t offset, uint64_t size)
{
  Elf64_Phdr segment;
  unsigned char *stored = image->bytes.data + sizeof (Elf64_Ehdr);
  memcpy (&segment, stored, sizeof segment);
  segment.p_offset = offset;
  segment.p_filesz = size;
  memcpy (stored, &segment, sizeof segment);
}

static int
link_image (struct linker *linker)
{
  struct image *image = &linker->image;
  uint64_t size = linker->imports_vaddr - RELOCATE_TEXT_VADDR
		  + linker->symbol_count * IMPORT_SIZE;
  image_begin (image, linker->file->header.e_machine, 8, false);
  size_t text_offset
      = image_add (image, ".text",
		   (GElf_Shdr){ .sh_type = SHT_PROGBITS,
				.sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				.sh_addr = RELOCATE_TEXT_VADDR,
				.sh_size = size });
  memset (image->bytes.data + text_offset, 0, (size_t) size);
  add_symbols (linker);
  bool has_code = copy_sections (linker, text_offset);
  apply_all (linker);
  image_finish (image, RELOCATE_TEXT_VADDR, size);
  if (has_code)
    fill_segment (image, text_offset, size);

  int fd = file_from_memory (image->bytes.data, image->bytes.size);
  free (image->bytes.data);
  return fd;
}

int
relocate_file (const struct elffile *file)
{
  struct linker linker = { .file = file };
  if (HOST_BIG_ENDIAN || file->header.e_ident[EI_DATA] != ELFDATA2LSB
      || gelf_getclass (file->elf) != ELFCLASS64
      || elf_getshdrnum (file->elf, &linker.piece_count) != 0)
    return -1;
  linker.pieces = xcalloc (linker.piece_count + 1, sizeof *linker.pieces);
  int fd = lay_out (&linker) ? link_image (&linker) : -1;
  free (linker.pieces);
  return fd;
}
