/* One build of a program or library.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/binary.h"

#include "cfi/cfi.h"
#include "elf/srclines.h"
#include "elf/symtab.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/sort.h"
#include "util/text.h"

#define SEGMENT_LIMIT 64
#define HASH_LIMIT ((uint64_t) 4 << 30)

static void
read_segments (struct binary *binary, const struct elffile *file)
{
  uint64_t top = (binary->word_size == 8 ? UINT64_MAX : UINT32_MAX) - 1;
  GElf_Phdr header;
  for (int i = 0; binary->segments.count < SEGMENT_LIMIT
		  && elffile_next_load (file, &i, &header);)
    {
      /* A file of debugging information has segments but not their bytes.  */
      struct segment segment
	  = { header.p_vaddr, header.p_filesz ?: header.p_memsz,
	      header.p_offset };
      if ((header.p_flags & PF_X) != 0 && segment.size != 0
	  && segment.vaddr <= top && segment.size <= top - segment.vaddr)
	VECTOR_PUSH (&binary->segments, segment);
    }

  struct segment *all = binary->segments.items;
  sort_by_key (all, binary->segments.count, sizeof *all);
  size_t kept = 0;
  for (size_t i = 0; i < binary->segments.count; i++)
    if (all[i].vaddr >= binary->end_vaddr)
      {
	binary->end_vaddr = all[i].vaddr + all[i].size;
	all[kept++] = all[i];
      }
  binary->segments.count = kept;
}

struct binary *
binary_read (int fd, const char *path)
{
  AUTO (elffile_close) struct elffile file;
  if (!elffile_open (&file, fd))
    return NULL;

  struct binary *binary = xcalloc (1, sizeof *binary);
  binary->file = POOL_FILE (NULL);
  binary->file.status = file.status;
  binary->path = xstrdup (path);
  binary->build_id = elffile_build_id (&file);
  binary->machine = file.header.e_machine;
  binary->word_size = file.word_size;
  binary->big_endian = file.big_endian;
  binary->arch = file.arch;
  binary->entry_vaddr = file.header.e_entry;
  binary->is_fragment = file.header.e_shoff != 0
			&& file.header.e_shstrndx != SHN_UNDEF
			&& elf_strptr (file.elf, file.names_index, 0) == NULL;
  read_segments (binary, &file);

  GElf_Shdr header;
  if (elffile_section (&file, BINARY_KERNEL_SECTION, &header) != NULL)
    binary->kind = BINARY_KERNEL;

  if (binary->segments.count != 0)
    return binary;
  binary_free (binary);
  return NULL;
}

struct cfi *
binary_cfi (struct binary *binary)
{
  if (binary->cfi == NULL)
    binary->cfi
	= cfi_begin (binary_fd (binary), binary->arch, binary->end_vaddr);
  return binary->cfi;
}

struct golang *
binary_golang (struct binary *binary)
{
  if (binary->golang == NULL)
    binary->golang = golang_begin (binary_fd (binary));
  return binary->golang;
}

void
binary_unload (struct binary *binary)
{
  srclines_end (binary->srclines);
  symtab_end (binary->symtab);
  golang_end (binary->golang);
  cfi_end (binary->cfi);
  map_clear (&binary->boundaries);
  binary->srclines = NULL;
  binary->symtab = NULL;
  binary->golang = NULL;
  binary->cfi = NULL;
}

static void
release_held (struct binary_held *held)
{
  if (held->path == NULL)
    return;
  pool_close (&held->file);
  free (held->file.path);
  free (held->path);
}

void
binary_free (struct binary *binary)
{
  binary_unload (binary);
  pool_close (&binary->file);
  free (binary->segments.items);
  release_held (&binary->debug.separate);
  release_held (&binary->debug.shared);
  root_release (binary->debug.root);
  free (binary->debug.shared_id);
  free (binary->debug.damaged_path);
  free (binary->debug.path);
  free (binary->build_id);
  free (binary->file.path);
  free (binary->path);
  free (binary);
}

const struct segment *
binary_segment (const struct binary *binary, uint64_t vaddr)
{
  VECTOR_FOREACH (segment, &binary->segments)
    if (vaddr - segment->vaddr < segment->size)
      return segment;
  return NULL;
}

bool
binary_code (struct binary *binary, uint64_t vaddr, void *bytes, size_t size)
{
  const struct segment *segment = binary_segment (binary, vaddr);
  if (segment == NULL || binary->kind == BINARY_KERNEL)
    return false;
  uint64_t into = vaddr - segment->vaddr;
  size_t there = (size_t) MIN (segment->size - into, size);
  memset ((char *) bytes + there, 0, size - there);
  return file_read_at (binary_fd (binary), bytes, there,
		       segment->offset + into);
}

char *
binary_make_id (int fd, uint64_t size)
{
  unsigned char digest[HASH_FILE_SIZE];
  if (size > HASH_LIMIT || !hash_file (fd, size, digest))
    return NULL;
  return text_hex (digest, sizeof digest);
}

bool
binary_is_in (const struct binary *binary, int fd)
{
  struct stat status;
  if (fstat (fd, &status) != 0)
    return false;

  /* A build-id alone would pass a file that has been cut short, or a copy
     whose code a tool has moved.  */
  if (binary_real_id (binary) != NULL)
    {
      struct binary *other = binary_read (fd, "");
      if (other == NULL)
	return false;
      size_t count = binary->segments.count;
      bool same = other->build_id != NULL
		  && strcmp (other->build_id, binary->build_id) == 0
		  && other->segments.count == count
		  && memcmp (other->segments.items, binary->segments.items,
			     count * sizeof (struct segment))
			 == 0
		  && (status.st_size >= binary->file.status.st_size
		      || status.st_ino != binary->file.status.st_ino);
      binary_free (other);
      return same;
    }

  if (pool_same_file (&status, &binary->file.status))
    return true;
  if (binary->build_id == NULL
      || status.st_size != binary->file.status.st_size)
    return false;
  AUTO_FREE char *id = binary_make_id (fd, (uint64_t) status.st_size);
  return id != NULL && strcmp (id, binary->build_id) == 0;
}

void
binary_offer (struct binary *binary, int fd)
{
  if (fd >= 0 && binary_is_in (binary, fd))
    pool_adopt (&binary->file, fd);
  else
    file_close (fd);
}

int
binary_fd (struct binary *binary)
{
  struct pool_file *file = &binary->file;
  struct stat status;
  if (file->fd >= 0 && !file->is_made && file->original_fd < 0
      && fstat (file->fd, &status) == 0
      && !pool_same_file (&status, &file->status))
    {
      if (binary_is_in (binary, file->fd))
	file->status = status;
      else
	pool_close (file);
    }
  if (file->fd < 0 && file->path != NULL)
    binary_offer (binary,
		  file_open_regular (AT_FDCWD, file->path, 0, &status));
  return file->fd;
}

static bool
leads_to (const struct binary *binary, const char *path)
{
  if (path == NULL || path[0] != '/')
    return false;
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, path, 0, NULL);
  return fd >= 0 && binary_is_in (binary, fd);
}

char *
binary_live_path (struct binary *binary)
{
  if (leads_to (binary, binary->file.path))
    return xstrdup (binary->file.path);
  if (leads_to (binary, binary->path))
    return xstrdup (binary->path);

  /* It may have been renamed.  */
  AUTO_FREE char *path = pool_path (&binary->file);
  return leads_to (binary, path) ? xstrdup (path) : NULL;
}

uint32_t
binary_object (struct profile *profile, struct binary *binary)
{
  uint32_t index = profile_object (
      profile, binary->kind == BINARY_KERNEL ? OBJECT_KERNEL : OBJECT_FILE,
      binary->path, binary->build_id, 0);
  struct object *object = &profile->objects.items[index];
  object->is_program |= binary->is_program;
  if (object->binary != NULL)
    return index;

  object->binary = binary;
  object->id_is_made = binary->id_is_made;
  object->machine = binary->machine;
  object->word_size = binary->word_size;
  object->big_endian = binary->big_endian;
  object->segments.count = 0;
  VECTOR_FOREACH (segment, &binary->segments)
    VECTOR_PUSH (&object->segments, *segment);
  return index;
}
