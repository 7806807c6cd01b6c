/* Reading ELF files that cannot be trusted.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/elffile.h"

#include <libdeflate.h>
#include <zstd.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/text.h"
#include "util/vector.h"

#define SECTION_COUNT_LIMIT 200000
#define SEGMENT_COUNT_LIMIT 4096
#define NOTE_SECTION_LIMIT 64
#define NOTES_LIMIT 65536
#define NAMES_LIMIT (16 << 20)

/* A sparse file costs its maker nothing, so sizes count against the blocks
   that a file occupies, with this allowance for compression.  */
#define GROWTH_LIMIT 200
#define GROWTH_FLOOR ((uint64_t) 64 << 20)

/* The most bytes of a build-id whose hex fits in a file name.  */
#define BUILD_ID_LIMIT 100

#define NOTE_PACKAGE 0xcafe1a7e

/* ELFCOMPRESS_ZSTD, which older headers lack.  */
#define COMPRESSION_ZSTD 2

/* The header of a .zdebug section: "ZLIB", and its size.  */
#define GNU_HEADER_SIZE 12

struct elffile_inflated
{
  VECTOR (void *);
};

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
  if (gelf_getehdr (file->elf, &file->header) == NULL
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
elffile_adopt (struct elffile *file, int fd)
{
  *file = (struct elffile){ .fd = fd };
  elf_version (EV_CURRENT);
  /* Files of /proc have no size, and reading some of them does harm.  */
  if (fd >= 0 && fstat (fd, &file->status) == 0 && file->status.st_size != 0
      && section_count_is_sane (fd))
    file->elf = elf_begin (fd, ELF_C_READ, NULL);
  if (file->elf != NULL && read_header (file))
    {
      file->inflated = xcalloc (1, sizeof *file->inflated);
      return true;
    }
  elf_end (file->elf);
  file_close (fd);
  *file = (struct elffile){ .fd = -1 };
  return false;
}

bool
elffile_open (struct elffile *file, int fd)
{
  return elffile_adopt (file, fd >= 0 ? fcntl (fd, F_DUPFD_CLOEXEC, 0) : -1);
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
  if (file->inflated == NULL)
    return;
  VECTOR_FOREACH (bytes, file->inflated)
    free (*bytes);
  free (file->inflated->items);
  free (file->inflated);
  file->inflated = NULL;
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

bool
elffile_next_load (const struct elffile *file, int *index, GElf_Phdr *header)
{
  while (gelf_getphdr (file->elf, (*index)++, header) != NULL)
    if (header->p_type == PT_LOAD)
      return true;
  return false;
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

static bool
has_gnu_compression (const struct elffile *file, const GElf_Shdr *header)
{
  const char *name
      = elf_strptr (file->elf, file->names_index, header->sh_name);
  return name != NULL && startswith (name, ".zdebug");
}

bool
elffile_is_compressed (const struct elffile *file, const GElf_Shdr *header)
{
  return (header->sh_flags & SHF_COMPRESSED) != 0
	 || has_gnu_compression (file, header);
}

/* Return what the section with HEADER takes in memory.  gelf_getchdr would read
   all of it to tell.  */
static uint64_t
inflated_size (const struct elffile *file, const GElf_Shdr *header)
{
  unsigned char bytes[16];
  bool is_gnu = has_gnu_compression (file, header);
  if (!elffile_is_compressed (file, header)
      || !file_read_at (file->fd, bytes, sizeof bytes, header->sh_offset))
    return header->sh_size;

  struct cursor cursor
      = cursor_over (bytes, sizeof bytes, is_gnu || file->big_endian);
  cursor_seek (&cursor, is_gnu ? 4 : file->word_size);
  return cursor_uint (&cursor, is_gnu ? 8 : file->word_size);
}

static bool
size_is_sane (const struct elffile *file, uint64_t size)
{
  return size <= GROWTH_FLOOR
	 || (size <= ELFFILE_SECTION_LIMIT
	     && size / GROWTH_LIMIT
		    <= (uint64_t) file->status.st_blocks * 512);
}

bool
elffile_is_sane (const struct elffile *file, Elf_Scn *section)
{
  GElf_Shdr header;
  uint64_t end = (uint64_t) file->status.st_size;
  if (gelf_getshdr (section, &header) == NULL || header.sh_type == SHT_NOBITS
      || header.sh_offset > end || header.sh_size > end - header.sh_offset)
    return false;
  return size_is_sane (file,
		       MAX (inflated_size (file, &header), header.sh_size));
}

/* libelf knows zstd from version 0.189 on, and only if it was built with it.  Put
   the contents of SECTION in the place of its compressed data.  */
static bool
inflate_zstd (const struct elffile *file, Elf_Scn *section,
	      const GElf_Shdr *header)
{
  GElf_Chdr packed;
  Elf_Data *data = elf_getdata (section, NULL);
  if (data == NULL || gelf_getchdr (section, &packed) == NULL
      || packed.ch_type != COMPRESSION_ZSTD
      || !size_is_sane (file, packed.ch_size))
    return false;

  size_t start = gelf_fsize (file->elf, ELF_T_CHDR, 1, EV_CURRENT);
  Elf_Data plain = *data;
  plain.d_size = (size_t) packed.ch_size;
  plain.d_buf = xmalloc (plain.d_size);
  plain.d_type = header->sh_type == SHT_SYMTAB ? ELF_T_SYM : ELF_T_BYTE;
  if (ZSTD_decompress (plain.d_buf, plain.d_size, (char *) data->d_buf + start,
		       data->d_size - start)
	  != plain.d_size
      || gelf_xlatetom (file->elf, &plain, &plain,
			file->header.e_ident[EI_DATA])
	     == NULL)
    {
      free (plain.d_buf);
      return false;
    }
  VECTOR_PUSH (file->inflated, plain.d_buf);
  *data = plain;
  return true;
}

static bool
inflate (const struct elffile *file, Elf_Scn *section, const GElf_Shdr *header)
{
  if ((header->sh_flags & SHF_COMPRESSED) == 0)
    return !has_gnu_compression (file, header)
	   || elf_compress_gnu (section, 0, 0) >= 0;
  const Elf_Data *data = elf_getdata (section, NULL);
  return data != NULL
	 && (data->d_type != ELF_T_CHDR || elf_compress (section, 0, 0) >= 0
	     || inflate_zstd (file, section, header));
}

Elf_Data *
elffile_data (const struct elffile *file, Elf_Scn *section)
{
  GElf_Shdr header;
  if (!elffile_is_sane (file, section)
      || gelf_getshdr (section, &header) == NULL
      || !inflate (file, section, &header))
    return NULL;
  Elf_Data *data = elf_getdata (section, NULL);
  return data != NULL && data->d_buf != NULL ? data : NULL;
}

bool
elffile_has_odd_compression (const struct elffile *file, Elf_Scn *section)
{
  GElf_Chdr packed;
  return elffile_is_sane (file, section)
	 && gelf_getchdr (section, &packed) != NULL
	 && packed.ch_type != ELFCOMPRESS_ZLIB
	 && packed.ch_type != COMPRESSION_ZSTD;
}

static void *
extend_with_room (struct buffer *contents, size_t size)
{
  void *bytes = buffer_extend (contents, size + ELFFILE_ROOM);
  contents->size -= ELFFILE_ROOM;
  return alloc_populate (bytes, size);
}

/* libelf's zlib takes more than twice as long, and makes a copy of its own.  */
static bool
inflate_zlib (struct cursor packed, unsigned char *bytes, size_t size)
{
  struct libdeflate_decompressor *inflater
      = alloc_checked (libdeflate_alloc_decompressor ());
  size_t used;
  size_t made;
  /* A linker may have joined several streams.  */
  while (size != 0
	 && libdeflate_zlib_decompress_ex (inflater, packed.data + packed.at,
					   cursor_left (&packed), bytes, size,
					   &used, &made)
		== LIBDEFLATE_SUCCESS)
    {
      cursor_take (&packed, used);
      bytes += made;
      size -= made;
    }
  libdeflate_free_decompressor (inflater);
  return size == 0;
}

/* Inflate SECTION of FILE, which has HEADER, to the SIZE BYTES.  */
static bool
inflate_to (const struct elffile *file, Elf_Scn *section,
	    const GElf_Shdr *header, unsigned char *bytes, size_t size)
{
  size_t raw_size = (size_t) header->sh_size;
  AUTO_FREE void *raw = alloc_populate (xmalloc (raw_size), raw_size);
  if (!file_read_at (file->fd, raw, raw_size, header->sh_offset))
    return false;
  struct cursor packed = cursor_over (raw, raw_size, file->big_endian);
  bool is_gnu = (header->sh_flags & SHF_COMPRESSED) == 0;
  uint32_t type = is_gnu ? ELFCOMPRESS_ZLIB : cursor_u32 (&packed);
  cursor_seek (&packed,
	       is_gnu ? GNU_HEADER_SIZE
		      : gelf_fsize (file->elf, ELF_T_CHDR, 1, EV_CURRENT));
  if (type == COMPRESSION_ZSTD)
    return ZSTD_decompress (bytes, size, packed.data + packed.at,
			    cursor_left (&packed))
	   == size;
  if (type == ELFCOMPRESS_ZLIB)
    return inflate_zlib (packed, bytes, size);
  const Elf_Data *data = elffile_data (file, section);
  return data != NULL && data->d_size == size
	 && memcpy (bytes, data->d_buf, size);
}

bool
elffile_append (const struct elffile *file, Elf_Scn *section,
		struct buffer *contents)
{
  GElf_Shdr header;
  if (!elffile_is_sane (file, section)
      || gelf_getshdr (section, &header) == NULL)
    return false;
  uint64_t size = inflated_size (file, &header);
  if (!size_is_sane (file, contents->size + size))
    return false;
  void *bytes = extend_with_room (contents, (size_t) size);
  return elffile_is_compressed (file, &header)
	     ? inflate_to (file, section, &header, bytes, (size_t) size)
	     : file_read_at (file->fd, bytes, (size_t) size, header.sh_offset);
}

Elf_Data *
elffile_linked (const struct elffile *file, const GElf_Shdr *header)
{
  return elffile_data (file, elf_getscn (file->elf, header->sh_link));
}

struct cursor
elffile_cursor (const struct elffile *file, const char *name)
{
  GElf_Shdr header;
  Elf_Data *data = elffile_data (file, elffile_section (file, name, &header));
  return cursor_over (data != NULL ? data->d_buf : "",
		      data != NULL ? data->d_size : 0, file->big_endian);
}

const char *
elffile_string (const Elf_Data *table, uint64_t offset)
{
  if (table == NULL || offset >= table->d_size)
    return "";
  const char *bytes = table->d_buf;
  return bytes[table->d_size - 1] == '\0' ? bytes + offset : "";
}

/* gelf_getnote, and so dwelf_elf_gnu_build_id, overlooks a last note without
   its padding, which is how lld writes a build-id of odd length.  */
struct cursor
elffile_next_note (struct cursor *notes, uint64_t alignment, const char *owner,
		   uint32_t type)
{
  size_t mask = alignment == 8 ? 7 : 3;
  while (cursor_left (notes) != 0)
    {
      uint32_t name_size = cursor_u32 (notes);
      uint32_t size = cursor_u32 (notes);
      bool has_type = cursor_u32 (notes) == type;
      const unsigned char *name = cursor_take (notes, name_size);
      cursor_take (notes, -notes->at & mask);
      const unsigned char *descriptor = cursor_take (notes, size);
      cursor_take (notes, -notes->at & mask);
      if (has_type && name != NULL && descriptor != NULL && size != 0
	  && name_size == 4 && memcmp (name, owner, 4) == 0)
	return cursor_over (descriptor, size, notes->big_endian);
    }
  return cursor_over ("", 0, false);
}

struct note_search
{
  const char *owner;
  uint32_t type;
  /* The notes last read, and among them the descriptor, once it is found.  */
  unsigned char *notes;
  struct cursor found;
};

static void
search_notes (const struct elffile *file, uint64_t offset, uint64_t whole_size,
	      uint64_t alignment, struct note_search *search)
{
  size_t size = whole_size < NOTES_LIMIT ? (size_t) whole_size : NOTES_LIMIT;
  free (search->notes);
  search->notes = xmalloc (size);
  struct cursor notes = cursor_over (search->notes, size, file->big_endian);
  if (file_read_at (file->fd, search->notes, size, offset))
    search->found
	= elffile_next_note (&notes, alignment, search->owner, search->type);
}

/* Return what CONVERT makes of the descriptor of a note, or NULL.  */
static char *
find_note (const struct elffile *file, const char *owner, uint32_t type,
	   char *(*convert) (const unsigned char *bytes, size_t size))
{
  struct note_search search = { .owner = owner, .type = type };
  GElf_Phdr segment;
  for (int i = 0;
       search.found.size == 0 && gelf_getphdr (file->elf, i, &segment) != NULL;
       i++)
    if (segment.p_type == PT_NOTE)
      search_notes (file, segment.p_offset, segment.p_filesz, segment.p_align,
		    &search);

  unsigned tries = 0;
  ELFFILE_FOREACH (at, file)
    if (search.found.size != 0)
      break;
    else if (at.header.sh_type == SHT_NOTE && tries++ < NOTE_SECTION_LIMIT)
      search_notes (file, at.header.sh_offset, at.header.sh_size,
		    at.header.sh_addralign, &search);

  char *text = search.found.size != 0
		   ? convert (search.found.data, search.found.size)
		   : NULL;
  free (search.notes);
  return text;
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
  return find_note (file, "GNU", NT_GNU_BUILD_ID, build_id_text);
}

char *
elffile_package (const struct elffile *file)
{
  return find_note (file, "FDO", NOTE_PACKAGE, plain_text);
}

bool
elffile_has_build_id (int fd, const char *build_id)
{
  AUTO (elffile_close) struct elffile file;
  AUTO_FREE char *found
      = elffile_open (&file, fd) ? elffile_build_id (&file) : NULL;
  return found != NULL && strcmp (found, build_id) == 0;
}
