/* Making small ELF files in memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/image.h"

#include "util/cursor.h"
#include "util/file.h"

/* Room for the file's header and the segment's, in either class.  */
#define HEADERS_SIZE (sizeof (Elf64_Ehdr) + sizeof (Elf64_Phdr))

/* So that adding the section headers does not copy a large section.  */
#define TRAILER_ROOM 1024

void
image_begin (struct image *image, unsigned machine, unsigned word_size)
{
  *image = (struct image){ .machine = machine, .word_size = word_size };
  VECTOR_ADD (&image->sections, 0);
  buffer_zeros (&image->bytes, HEADERS_SIZE);
  buffer_zeros (&image->names, 1);
}

size_t
image_add (struct image *image, const char *name, GElf_Shdr header,
	   const void *contents)
{
  buffer_align (&image->bytes, 8);
  header.sh_name = (GElf_Word) image->names.size;
  header.sh_offset = image->bytes.size;
  buffer_add (&image->names, name, strlen (name) + 1);
  if (header.sh_type != SHT_NOBITS)
    {
      size_t room = header.sh_size > TRAILER_ROOM ? TRAILER_ROOM : 0;
      buffer_extend (&image->bytes, (size_t) header.sh_size + room);
      image->bytes.size -= room;
    }
  if (contents != NULL)
    memcpy (image->bytes.data + header.sh_offset, contents,
	    (size_t) header.sh_size);
  VECTOR_PUSH (&image->sections, header);
  return (size_t) header.sh_offset;
}

void
image_add_symbols (struct image *image, const struct buffer *symbols,
		   const void *names, size_t size)
{
  GElf_Shdr table = { .sh_type = SHT_SYMTAB,
		      .sh_size = symbols->size,
		      .sh_link = (GElf_Word) image->sections.count,
		      .sh_info = 1,
		      .sh_entsize = sizeof (Elf64_Sym),
		      .sh_addralign = 8 };
  image_add (image, ".strtab",
	     (GElf_Shdr){ .sh_type = SHT_STRTAB, .sh_size = size }, names);
  image_add (image, ".symtab", table, symbols->data);
}

/* Append to OUT an Elf32_TYPE or Elf64_TYPE, as IMAGE calls for, with these
   initializers.  Their values fit the class.  */
#define PUT(out, image, type, ...)                                           \
 ((image)->word_size == 8 ? buffer_add (out, &(Elf64_##type){ __VA_ARGS__ }, \
					sizeof (Elf64_##type))               \
			  : buffer_add (out, &(Elf32_##type){ __VA_ARGS__ }, \
					sizeof (Elf32_##type)))
#pragma GCC diagnostic ignored "-Wconversion"

void
image_finish (struct image *image, uint64_t vaddr, uint64_t size)
{
  static const char own_name[] = ".shstrtab";
  size_t names = image_add (
      image, own_name,
      (GElf_Shdr){ .sh_type = SHT_STRTAB,
		   .sh_size = image->names.size + sizeof own_name },
      NULL);
  memcpy (image->bytes.data + names, image->names.data, image->names.size);

  buffer_align (&image->bytes, 8);
  size_t table = image->bytes.size;
  VECTOR_FOREACH (at, &image->sections)
    PUT (&image->bytes, image, Shdr, at->sh_name, at->sh_type, at->sh_flags,
	 at->sh_addr, at->sh_offset, at->sh_size, at->sh_link, at->sh_info,
	 at->sh_addralign, at->sh_entsize);

  AUTO_FREE struct buffer headers = { 0 };
  bool is_64 = image->word_size == 8;
  size_t header_size = is_64 ? sizeof (Elf64_Ehdr) : sizeof (Elf32_Ehdr);
  PUT (&headers, image, Ehdr,
       .e_ident
       = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, is_64 ? ELFCLASS64 : ELFCLASS32,
	   HOST_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT },
       .e_type = ET_EXEC, .e_machine = image->machine, .e_version = EV_CURRENT,
       .e_phoff = header_size, .e_shoff = table, .e_ehsize = header_size,
       .e_phentsize = is_64 ? sizeof (Elf64_Phdr) : sizeof (Elf32_Phdr),
       .e_phnum = 1,
       .e_shentsize = is_64 ? sizeof (Elf64_Shdr) : sizeof (Elf32_Shdr),
       .e_shnum = image->sections.count,
       .e_shstrndx = image->sections.count - 1);
  PUT (&headers, image, Phdr, .p_type = PT_LOAD, .p_flags = PF_R | PF_X,
       .p_offset = image->code_offset, .p_vaddr = vaddr, .p_paddr = vaddr,
       .p_filesz = image->code_offset != 0 ? size : 0, .p_memsz = size,
       .p_align = 1);
  memcpy (image->bytes.data, headers.data, headers.size);

  free (image->names.data);
  free (image->sections.items);
}

int
image_finish_file (struct image *image, uint64_t vaddr, uint64_t size)
{
  image_finish (image, vaddr, size);
  int fd = file_from_memory (image->bytes.data, image->bytes.size);
  free (image->bytes.data);
  return fd;
}
