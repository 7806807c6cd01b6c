/* Making small ELF files in memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/image.h"

#include <string.h>

#include "util/file.h"

/* Room for the file's header and the segment's, in either class.  */
#define HEADERS_SIZE (sizeof (Elf64_Ehdr) + sizeof (Elf64_Phdr))

/* So that adding the section headers does not copy a large section.  */
#define TRAILER_ROOM 1024

void
image_begin (struct image *image, unsigned machine, unsigned word_size,
	     bool big_endian)
{
  *image = (struct image){ .bytes.big_endian = big_endian,
			   .machine = machine,
			   .word_size = word_size };
  GElf_Shdr none = { 0 };
  VECTOR_PUSH (&image->sections, none);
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

static void
put_section_header (struct buffer *out, const GElf_Shdr *header, unsigned word)
{
  buffer_uint (out, header->sh_name, 4);
  buffer_uint (out, header->sh_type, 4);
  buffer_uint (out, header->sh_flags, word);
  buffer_uint (out, header->sh_addr, word);
  buffer_uint (out, header->sh_offset, word);
  buffer_uint (out, header->sh_size, word);
  buffer_uint (out, header->sh_link, 4);
  buffer_uint (out, header->sh_info, 4);
  buffer_uint (out, header->sh_addralign, word);
  buffer_uint (out, header->sh_entsize, word);
}

static void
put_file_header (struct buffer *out, const struct image *image, size_t table)
{
  unsigned word = image->word_size;
  size_t size = word == 8 ? sizeof (Elf64_Ehdr) : sizeof (Elf32_Ehdr);
  buffer_add (out, ELFMAG, SELFMAG);
  buffer_uint (out, word == 8 ? ELFCLASS64 : ELFCLASS32, 1);
  buffer_uint (out, out->big_endian ? ELFDATA2MSB : ELFDATA2LSB, 1);
  buffer_uint (out, EV_CURRENT, 1);
  buffer_align (out, EI_NIDENT);
  buffer_uint (out, ET_EXEC, 2);
  buffer_uint (out, image->machine, 2);
  buffer_uint (out, EV_CURRENT, 4);
  buffer_uint (out, 0, word);
  buffer_uint (out, size, word);
  buffer_uint (out, table, word);
  buffer_uint (out, 0, 4);
  buffer_uint (out, size, 2);
  buffer_uint (out, word == 8 ? sizeof (Elf64_Phdr) : sizeof (Elf32_Phdr), 2);
  buffer_uint (out, 1, 2);
  buffer_uint (out, word == 8 ? sizeof (Elf64_Shdr) : sizeof (Elf32_Shdr), 2);
  buffer_uint (out, image->sections.count, 2);
  buffer_uint (out, image->sections.count - 1, 2);
}

static void
put_segment_header (struct buffer *out, const struct image *image,
		    uint64_t vaddr, uint64_t size)
{
  unsigned word = image->word_size;
  buffer_uint (out, PT_LOAD, 4);
  if (word == 8)
    buffer_uint (out, PF_R | PF_X, 4);
  buffer_uint (out, image->code_offset, word);
  buffer_uint (out, vaddr, word);
  buffer_uint (out, vaddr, word);
  buffer_uint (out, image->code_offset != 0 ? size : 0, word);
  buffer_uint (out, size, word);
  if (word == 4)
    buffer_uint (out, PF_R | PF_X, 4);
  buffer_uint (out, 1, word);
}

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
  for (size_t i = 0; i < image->sections.count; i++)
    put_section_header (&image->bytes, &image->sections.items[i],
			image->word_size);

  struct buffer headers = { .big_endian = image->bytes.big_endian };
  put_file_header (&headers, image, table);
  put_segment_header (&headers, image, vaddr, size);
  memcpy (image->bytes.data, headers.data, headers.size);

  free (headers.data);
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
