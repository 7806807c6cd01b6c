/* One build of a program or library.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/binary.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cfi/cfi.h"
#include "elf/golang.h"
#include "elf/lines.h"
#include "elf/symbols.h"
#include "store/pool.h"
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
		  && gelf_getphdr (file->elf, i, &header) != NULL;
       i++)
    {
      /* A file of debugging information has segments but not their bytes.  */
      struct segment segment
	  = { header.p_vaddr,
	      header.p_filesz != 0 ? header.p_filesz : header.p_memsz,
	      header.p_offset };
      if (header.p_type == PT_LOAD && (header.p_flags & PF_X) != 0
	  && segment.size != 0 && segment.vaddr <= top
	  && segment.size <= top - segment.vaddr)
	VECTOR_PUSH (&binary->segments, segment);
    }

  struct segment *all = binary->segments.items;
  sort_by_key (all, binary->segments.count, sizeof *all);
  size_t kept = 0;
  for (size_t i = 0; i < binary->segments.count; i++)
    if (kept == 0 || all[i].vaddr >= all[kept - 1].vaddr + all[kept - 1].size)
      all[kept++] = all[i];
  binary->segments.count = kept;
}

struct binary *
binary_read (int fd, const char *path)
{
  struct elffile file;
  if (!elffile_open (&file, fd))
    return NULL;

  struct binary *binary = xcalloc (1, sizeof *binary);
  binary->fd = -1;
  binary->path = xstrdup (path);
  binary->build_id = elffile_build_id (&file);
  binary->machine = file.header.e_machine;
  binary->word_size = file.word_size;
  binary->big_endian = file.big_endian;
  binary->arch = file.arch;
  binary->entry_vaddr = file.header.e_entry;
  read_segments (binary, &file);

  GElf_Shdr header;
  if (elffile_section (&file, BINARY_KERNEL_SECTION, &header) != NULL)
    binary->kind = BINARY_KERNEL;
  elffile_close (&file);

  if (binary->segments.count != 0 && fstat (fd, &binary->status) == 0)
    return binary;
  binary_free (binary);
  return NULL;
}

void
binary_unload (struct binary *binary)
{
  lines_end (binary->lines);
  symbols_end (binary->symbols);
  golang_end (binary->golang);
  cfi_end (binary->cfi);
  binary->lines = NULL;
  binary->symbols = NULL;
  binary->golang = NULL;
  binary->cfi = NULL;
}

void
binary_free (struct binary *binary)
{
  binary_unload (binary);
  pool_close (binary);
  map_clear (&binary->sites);
  map_clear (&binary->calls);
  free (binary->segments.items);
  free (binary->debug_path);
  free (binary->build_id);
  free (binary->local_path);
  free (binary->path);
  free (binary);
}

const struct segment *
binary_segment (const struct binary *binary, uint64_t vaddr)
{
  for (size_t i = 0; i < binary->segments.count; i++)
    if (vaddr - binary->segments.items[i].vaddr
	< binary->segments.items[i].size)
      return &binary->segments.items[i];
  return NULL;
}

bool
binary_code (struct binary *binary, uint64_t vaddr, void *bytes, size_t size)
{
  const struct segment *segment = binary_segment (binary, vaddr);
  if (segment == NULL || binary->kind == BINARY_KERNEL)
    return false;
  uint64_t into = vaddr - segment->vaddr;
  size_t there
      = segment->size - into < size ? (size_t) (segment->size - into) : size;
  memset ((char *) bytes + there, 0, size - there);
  return file_read_at (binary_fd (binary), bytes, there,
		       segment->offset + into);
}

bool
binary_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino
	 && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec
	 && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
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
  if (binary->build_id != NULL && !binary->id_is_made)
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
		  && (status.st_size >= binary->status.st_size
		      || status.st_ino != binary->status.st_ino);
      binary_free (other);
      return same;
    }

  if (binary_same_file (&status, &binary->status))
    return true;
  if (binary->build_id == NULL || status.st_size != binary->status.st_size)
    return false;
  char *id = binary_make_id (fd, (uint64_t) status.st_size);
  bool same = id != NULL && strcmp (id, binary->build_id) == 0;
  free (id);
  return same;
}

char *
binary_path_of_fd (int fd)
{
  char link[32];
  char path[PATH_MAX];
  snprintf (link, sizeof link, "/proc/self/fd/%d", fd);
  ssize_t length = readlink (link, path, sizeof path - 1);
  if (length <= 0 || path[0] != '/')
    return NULL;
  path[length] = '\0';

  /* The path is in the file's own mount namespace, and may have died.  */
  struct stat by_fd;
  struct stat by_path;
  if (fstat (fd, &by_fd) != 0 || stat (path, &by_path) != 0
      || !binary_same_file (&by_fd, &by_path))
    return NULL;
  return xstrdup (path);
}

static bool
leads_to (const struct binary *binary, const char *path)
{
  struct stat status;
  if (path == NULL || path[0] != '/')
    return false;
  int fd = file_open_regular (AT_FDCWD, path, 0, &status);
  bool same = fd >= 0 && binary_is_in (binary, fd);
  file_close (fd);
  return same;
}

char *
binary_live_path (struct binary *binary)
{
  if (leads_to (binary, binary->local_path))
    return xstrdup (binary->local_path);
  if (leads_to (binary, binary->path))
    return xstrdup (binary->path);

  /* It may have been renamed.  */
  char *path = binary->fd >= 0 ? binary_path_of_fd (binary->fd) : NULL;
  if (leads_to (binary, path))
    return path;
  free (path);
  return NULL;
}
