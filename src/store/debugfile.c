/* Finding separate debug files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/debugfile.h"

#include <fcntl.h>
#include <string.h>
#include <zlib.h>

#include "store/debuginfod.h"
#include "util/alloc.h"
#include "util/cursor.h"
#include "util/file.h"
#include "util/text.h"

#define CHUNK_SIZE 65536

enum
{
  SEARCHED_NOWHERE,
  SEARCHED_DISK,
  SEARCHED_SERVERS
};

/* What a candidate must have: the id or, without one, the CRC.  */
struct proof
{
  const char *build_id;
  uint32_t crc;
  /* The file that it must not be, or NULL.  */
  const struct stat *other_than;
};

/* Return a cursor over the section NAME of FILE, or over nothing.  */
static struct cursor
section_cursor (const struct elffile *file, const char *name)
{
  GElf_Shdr header;
  Elf_Data *data = elffile_data (file, elffile_section (file, name, &header));
  return cursor_over (data != NULL ? data->d_buf : "",
		      data != NULL ? data->d_size : 0,
		      file->header.e_ident[EI_DATA] == ELFDATA2MSB);
}

/* Fill *LINK from the .debug_sup of FILE, if that says of it what IS_SUPPLEMENTARY
   does.  */
static bool
read_debug_sup (const struct elffile *file, bool is_supplementary,
		struct debugfile_link *link)
{
  struct cursor cursor = section_cursor (file, ".debug_sup");
  if (cursor_u16 (&cursor) != 5
      || (cursor_u8 (&cursor) != 0) != is_supplementary)
    return false;
  link->path = cursor_string (&cursor);
  uint64_t size = cursor_uleb (&cursor);
  const unsigned char *checksum = cursor_take (&cursor, size);
  if (!cursor.failed)
    link->id = text_hex (checksum, (size_t) size);
  return !cursor.failed;
}

bool
debugfile_link_read (const struct elffile *file, struct debugfile_link *link)
{
  struct cursor cursor = section_cursor (file, ".gnu_debugaltlink");
  *link = (struct debugfile_link){ .path = cursor_string (&cursor) };
  size_t size = cursor_left (&cursor);
  if (cursor.failed || size == 0)
    return read_debug_sup (file, false, link);
  link->id = text_hex (cursor_take (&cursor, size), size);
  return true;
}

/* Return whether ID is the build-id of FD or, for a supplementary file, its
   checksum.  */
static bool
has_id (int fd, const char *id)
{
  struct elffile file;
  struct debugfile_link own = { 0 };
  if (elffile_open (&file, fd) && !read_debug_sup (&file, true, &own))
    own.id = elffile_build_id (&file);
  bool same = own.id != NULL && strcmp (own.id, id) == 0;
  free (own.id);
  elffile_close (&file);
  return same;
}

static bool
has_crc (int fd, uint64_t size, uint32_t wanted)
{
  unsigned char *chunk = xmalloc (CHUNK_SIZE);
  uLong crc = 0;
  bool ok = size <= 2 * ELFFILE_SECTION_LIMIT;
  for (uint64_t at = 0; ok && at < size; at += CHUNK_SIZE)
    {
      uInt length = size - at < CHUNK_SIZE ? (uInt) (size - at) : CHUNK_SIZE;
      ok = file_read_at (fd, chunk, length, at);
      crc = crc32 (crc, chunk, length);
    }
  free (chunk);
  return ok && crc == wanted;
}

/* Return PATH if the file there meets PROOF; else free it and return NULL.  */
static char *
check (char *path, const struct proof *proof)
{
  struct stat status;
  int fd = path != NULL ? file_open_regular (AT_FDCWD, path, 0, &status) : -1;
  bool ok = fd >= 0 && status.st_size != 0
	    && (proof->other_than == NULL
		|| !binary_same_file (&status, proof->other_than))
	    && (proof->build_id != NULL
		    ? has_id (fd, proof->build_id)
		    : has_crc (fd, (uint64_t) status.st_size, proof->crc));
  file_close (fd);
  if (ok)
    return path;
  free (path);
  return NULL;
}

/* Look for NAME in each folder of the debug path.  */
static char *
search_folders (const struct binaries *binaries, const char *name,
		const struct proof *proof)
{
  char *found = NULL;
  for (const char *folder = binaries->debug_path;
       found == NULL && *folder != '\0';)
    {
      size_t length = strcspn (folder, ":");
      if (length != 0)
	found
	    = check (xasprintf ("%.*s%s", (int) length, folder, name), proof);
      folder += length + (folder[length] == ':');
    }
  return found;
}

char *
debugfile_by_id (const struct binaries *binaries, const char *build_id,
		 const char *suffix)
{
  if (strlen (build_id) < 2)
    return NULL;
  char *name
      = xasprintf ("/.build-id/%.2s/%s%s", build_id, build_id + 2, suffix);
  char *found = search_folders (binaries, name,
				&(struct proof){ .build_id = build_id });
  free (name);
  return found;
}

static char *
search_by_link (struct binary *binary)
{
  struct elffile file;
  struct cursor cursor = { 0 };
  if (elffile_open (&file, binary_fd (binary)))
    cursor = section_cursor (&file, ".gnu_debuglink");
  char *found = NULL;
  if (cursor_left (&cursor) != 0)
    {
      const char *link = text_base_name (cursor_string (&cursor));
      cursor_take (&cursor, -cursor.at & 3);
      struct proof proof = { binary->id_is_made ? NULL : binary->build_id,
			     cursor_u32 (&cursor), &binary->status };

      const char *path
	  = binary->local_path != NULL ? binary->local_path : binary->path;
      int length = (int) (text_base_name (path) - path);
      char *beside = xasprintf ("%.*s%s", length, path, link);
      found = check (xstrdup (beside), &proof);
      if (found == NULL)
	found
	    = check (xasprintf ("%.*s.debug/%s", length, path, link), &proof);
      if (found == NULL)
	found = search_folders (binary->table, beside, &proof);
      free (beside);
    }
  elffile_close (&file);
  return found;
}

const char *
debugfile_path (struct binary *binary, bool may_download)
{
  bool has_build_id = binary->build_id != NULL && !binary->id_is_made;
  if (binary->debug_search == SEARCHED_NOWHERE)
    {
      binary->debug_search = SEARCHED_DISK;
      if (has_build_id)
	binary->debug_path
	    = debugfile_by_id (binary->table, binary->build_id, ".debug");
      if (binary->debug_path == NULL)
	binary->debug_path = search_by_link (binary);
    }

  if (binary->debug_path == NULL && binary->debug_search == SEARCHED_DISK
      && has_build_id && may_download && debuginfod_is_usable (binary->table))
    {
      binary->debug_search = SEARCHED_SERVERS;
      binary->debug_path
	  = check (debuginfod_fetch (binary->table, DEBUGINFOD_DEBUGINFO,
				     binary->build_id, binary->path),
		   &(struct proof){ .build_id = binary->build_id });
    }
  return binary->debug_path;
}

/* Open PATH, which may be NULL, if it still has BUILD_ID, which may be too.  */
static bool
open_path (const char *path, const char *build_id, struct elffile *file)
{
  struct stat status;
  int fd = path != NULL ? file_open_regular (AT_FDCWD, path, 0, &status) : -1;
  bool ok = elffile_open (
      file, fd >= 0 && (build_id == NULL || has_id (fd, build_id)) ? fd : -1);
  file_close (fd);
  return ok;
}

bool
debugfile_open (struct binary *binary, struct elffile *file)
{
  return open_path (debugfile_path (binary, true),
		    binary->id_is_made ? NULL : binary->build_id, file);
}

bool
debugfile_open_shared (struct binaries *binaries, const char *owner_path,
		       const struct debugfile_link *link, struct elffile *file)
{
  struct proof proof = { .build_id = link->id };
  char *real = realpath (owner_path, NULL);
  const char *owner = real != NULL ? real : owner_path;
  int length
      = link->path[0] == '/' ? 0 : (int) (text_base_name (owner) - owner);
  char *path = check (xasprintf ("%.*s%s", length, owner, link->path), &proof);
  if (path == NULL)
    path = debugfile_by_id (binaries, link->id, ".debug");
  if (path == NULL)
    path = debuginfod_fetch (binaries, DEBUGINFOD_DEBUGINFO, link->id,
			     link->path);

  bool ok = open_path (path, link->id, file);
  free (path);
  free (real);
  return ok;
}
