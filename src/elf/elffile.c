/* Reading ELF files that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/elffile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "util/alloc.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/text.h"

#define SECTION_COUNT_LIMIT 200000
#define SEGMENT_COUNT_LIMIT 4096
#define NOTES_LIMIT 65536
#define NAMES_LIMIT (16 << 20)

/* A sparse file costs its maker nothing, so sizes count against the blocks
   that a file occupies, with this allowance for compression.  */
#define GROWTH_LIMIT 200
#define GROWTH_FLOOR ((uint64_t) 64 << 20)

/* The most bytes of a build-id whose hex fits in a file name.  */
#define BUILD_ID_LIMIT 100

#define NOTE_PACKAGE 0xcafe1a7e

/* libelf allocates for every section at once, so look at their number
   first.  A number too large for the header is in section zero.  */
static bool
section_count_is_sane (int fd)
{
  unsigned char bytes[sizeof (Elf64_Ehdr)];
  if (!file_read_at (fd, bytes, sizeof bytes, 0)
      || memcmp (bytes, ELFMAG, SELFMAG) != 0)
    return false;

  unsigned word = bytes[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  struct cursor cursor
      = cursor_over (bytes, sizeof bytes, bytes[EI_DATA] == ELFDATA2MSB);
  cursor_seek (&cursor, 24 + 2 * word);
  uint64_t table = cursor_uint (&cursor, word);
  cursor_take (&cursor, 12);
  if (cursor_u16 (&cursor) != 0 || table == 0
      || !file_read_at (fd, bytes, 8 + 4 * word, table))
    return true;
  cursor_seek (&cursor, 8 + 3 * word);
  return cursor_uint (&cursor, word) <= SECTION_COUNT_LIMIT;
}

static bool
read_header (struct elffile *file)
{
  size_t segments;
  GElf_Shdr names;
  if (file->elf == NULL || gelf_getehdr (file->elf, &file->header) == NULL
      || elf_getphdrnum (file->elf, &segments) != 0
      || segments > SEGMENT_COUNT_LIMIT)
    return false;

  file->word_size = gelf_getclass (file->elf) == ELFCLASS64 ? 8 : 4;
  file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
  if (!file->big_endian)
    file->arch = arch_find (file->header.e_machine, file->word_size);

  if (elf_getshdrstrndx (file->elf, &file->names_index) != 0
      || gelf_getshdr (elf_getscn (file->elf, file->names_index), &names)
	     == NULL)
    {
      file->names_index = 0;
      return true;
    }
  return names.sh_size <= NAMES_LIMIT
	 && (names.sh_flags & SHF_COMPRESSED) == 0;
}

bool
elffile_open (struct elffile *file, int fd)
{
  struct stat status;
  *file = (struct elffile){ .fd = -1 };
  if (fd < 0 || fstat (fd, &status) != 0 || !section_count_is_sane (fd))
    return false;

  elf_version (EV_CURRENT);
  file->size = (uint64_t) status.st_size;
  file->fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  if (file->fd >= 0)
    file->elf = elf_begin (file->fd, ELF_C_READ, NULL);
  if (read_header (file))
    return true;
  file_close (file->fd);
  file->fd = -1;
  elffile_close (file);
  return false;
}

bool
elffile_open_memory (struct elffile *file, void *image, size_t size)
{
  int fd = file_from_memory (image, size);
  bool ok = elffile_open (file, fd);
  file_close (fd);
  return ok;
}

void
elffile_detach (struct elffile *file)
{
  if (file->elf == NULL || file->fd < 0)
    return;
  elf_cntl (file->elf, ELF_C_FDDONE);
  file_close (file->fd);
  file->fd = -1;
}

void
elffile_close (struct elffile *file)
{
  elffile_detach (file);
  elf_end (file->elf);
  file->elf = NULL;
}

Elf_Scn *
elffile_next (const struct elffile *file, Elf_Scn *after, GElf_Shdr *header,
	      const char **name)
{
  Elf_Scn *section = elf_nextscn (file->elf, after);
  if (section == NULL || gelf_getshdr (section, header) == NULL)
    return NULL;
  *name = elf_strptr (file->elf, file->names_index, header->sh_name);
  if (*name == NULL)
    *name = "";
  return section;
}

Elf_Scn *
elffile_section (const struct elffile *file, const char *name,
		 GElf_Shdr *header)
{
  const char *found;
  Elf_Scn *section = NULL;
  while ((section = elffile_next (file, section, header, &found)) != NULL)
    if (header->sh_type != SHT_NOBITS && strcmp (found, name) == 0)
      break;
  return section;
}

/* Return what the section with HEADER takes in memory.  */
static uint64_t
inflated_size (const struct elffile *file, const GElf_Shdr *header)
{
  unsigned char bytes[16];
  const char *name
      = elf_strptr (file->elf, file->names_index, header->sh_name);
  bool is_gnu = name != NULL && strncmp (name, ".zdebug", 7) == 0;
  if ((!is_gnu && (header->sh_flags & SHF_COMPRESSED) == 0)
      || !file_read_at (file->fd, bytes, sizeof bytes, header->sh_offset))
    return header->sh_size;

  unsigned word = gelf_getclass (file->elf) == ELFCLASS64 ? 8 : 4;
  struct cursor cursor
      = cursor_over (bytes, sizeof bytes,
		     is_gnu || file->header.e_ident[EI_DATA] == ELFDATA2MSB);
  cursor_seek (&cursor, is_gnu ? 4 : word);
  uint64_t size = cursor_uint (&cursor, is_gnu ? 8 : word);
  return size > header->sh_size ? size : header->sh_size;
}

bool
elffile_is_sane (const struct elffile *file, Elf_Scn *section)
{
  GElf_Shdr header;
  if (section == NULL || gelf_getshdr (section, &header) == NULL
      || header.sh_type == SHT_NOBITS || header.sh_offset > file->size
      || header.sh_size > file->size - header.sh_offset)
    return false;

  struct stat status;
  uint64_t size = inflated_size (file, &header);
  return size <= GROWTH_FLOOR
	 || (size <= ELFFILE_SECTION_LIMIT && fstat (file->fd, &status) == 0
	     && size / GROWTH_LIMIT <= (uint64_t) status.st_blocks * 512);
}

Elf_Data *
elffile_data (const struct elffile *file, Elf_Scn *section)
{
  GElf_Shdr header;
  if (!elffile_is_sane (file, section)
      || gelf_getshdr (section, &header) == NULL)
    return NULL;
  const char *name = elf_strptr (file->elf, file->names_index, header.sh_name);
  if ((header.sh_flags & SHF_COMPRESSED) != 0
      && elf_compress (section, 0, 0) < 0)
    return NULL;
  if (name != NULL && strncmp (name, ".zdebug", 7) == 0
      && elf_compress_gnu (section, 0, 0) < 0)
    return NULL;
  Elf_Data *data = elf_getdata (section, NULL);
  return data != NULL && data->d_buf != NULL ? data : NULL;
}

const char *
elffile_string (const Elf_Data *table, uint64_t offset)
{
  if (table == NULL || offset >= table->d_size)
    return "";
  const char *bytes = table->d_buf;
  return bytes[table->d_size - 1] == '\0' ? bytes + offset : "";
}

/* The note that is being looked for, and what to make of its contents.  */
struct note_query
{
  const char *owner;
  uint32_t type;
  char *(*convert) (const unsigned char *bytes, size_t size);
};

static char *
search_notes (const struct elffile *file, uint64_t offset, uint64_t size,
	      uint64_t alignment, const struct note_query *query)
{
  if (size > NOTES_LIMIT)
    size = NOTES_LIMIT;
  unsigned char *notes = xmalloc ((size_t) size);
  bool ok = file_read_at (file->fd, notes, (size_t) size, offset);
  struct cursor cursor
      = cursor_over (notes, ok ? (size_t) size : 0,
		     file->header.e_ident[EI_DATA] == ELFDATA2MSB);
  size_t mask = alignment == 8 ? 7 : 3;

  char *result = NULL;
  while (result == NULL && cursor_left (&cursor) != 0)
    {
      uint32_t owner_size = cursor_u32 (&cursor);
      uint32_t data_size = cursor_u32 (&cursor);
      uint32_t type = cursor_u32 (&cursor);
      const unsigned char *owner = cursor_take (&cursor, owner_size);
      cursor_take (&cursor, -cursor.at & mask);
      const unsigned char *data = cursor_take (&cursor, data_size);
      if (owner != NULL && data != NULL && data_size != 0
	  && type == query->type && owner_size == 4
	  && memcmp (owner, query->owner, 4) == 0)
	result = query->convert (data, data_size);
      cursor_take (&cursor, -cursor.at & mask);
    }
  free (notes);
  return result;
}

static char *
find_note (const struct elffile *file, const struct note_query *query)
{
  char *result = NULL;
  GElf_Phdr segment;
  for (int i = 0;
       result == NULL && gelf_getphdr (file->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_NOTE)
      result = search_notes (file, segment.p_offset, segment.p_filesz,
			     segment.p_align, query);

  GElf_Shdr header;
  const char *name;
  unsigned tries = 64;
  for (Elf_Scn *section = NULL;
       result == NULL && tries > 0
       && (section = elffile_next (file, section, &header, &name)) != NULL;)
    if (header.sh_type == SHT_NOTE)
      {
	result = search_notes (file, header.sh_offset, header.sh_size,
			       header.sh_addralign, query);
	tries--;
      }
  return result;
}

/* An id too long for a file name ends in a hash of the whole.  */
static char *
build_id_text (const unsigned char *bytes, size_t size)
{
  if (size <= BUILD_ID_LIMIT)
    return text_hex (bytes, size);
  unsigned char shortened[BUILD_ID_LIMIT];
  uint64_t hash = hash_bytes (bytes, size, 0);
  memcpy (shortened, bytes, sizeof shortened);
  for (size_t i = 0; i < sizeof hash; i++)
    shortened[BUILD_ID_LIMIT - 1 - i] = (unsigned char) (hash >> 8 * i);
  return text_hex (shortened, sizeof shortened);
}

static char *
plain_text (const unsigned char *bytes, size_t size)
{
  return xstrndup ((const char *) bytes, size);
}

char *
elffile_build_id (const struct elffile *file)
{
  return find_note (
      file, &(struct note_query){ "GNU", NT_GNU_BUILD_ID, build_id_text });
}

char *
elffile_package (const struct elffile *file)
{
  return find_note (file,
		    &(struct note_query){ "FDO", NOTE_PACKAGE, plain_text });
}

bool
elffile_has_build_id (int fd, const char *build_id)
{
  struct elffile file;
  char *found = elffile_open (&file, fd) ? elffile_build_id (&file) : NULL;
  bool same = found != NULL && strcmp (found, build_id) == 0;
  free (found);
  elffile_close (&file);
  return same;
}
