/* Finding separate debug files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/debugfile.h"

#include <zlib.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/text.h"

#define CHUNK_SIZE 65536

/* What a candidate must have: the id or, without one, the CRC.  */
struct proof
{
  const char *build_id;
  uint32_t crc;
  /* The file that it must not be, or NULL.  */
  const struct stat *other_than;
};

/* Fill *LINK from the .debug_sup of FILE, if that says of it what IS_SUPPLEMENTARY
   does.  */
static bool
read_debug_sup (const struct elffile *file, bool is_supplementary,
		struct debugfile_link *link)
{
  struct cursor cursor = elffile_cursor (file, ".debug_sup");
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
  struct cursor cursor = elffile_cursor (file, ".gnu_debugaltlink");
  *link = (struct debugfile_link){ .path = cursor_string (&cursor) };
  size_t size = cursor_left (&cursor);
  if (cursor.failed || size == 0)
    return read_debug_sup (file, false, link);
  link->id = text_hex (cursor_take (&cursor, size), size);
  return true;
}

/* Open FILE at PATH, which may be NULL, if it has ID for its build-id or, being
   a supplementary file, for its checksum.  Without an ID any file will do.  */
static bool
open_with_id (struct elffile *file, const char *path, const char *id)
{
  struct debugfile_link own = { 0 };
  if (elffile_adopt (file, file_open_regular (AT_FDCWD, path, 0, NULL))
      && id != NULL)
    {
      if (!read_debug_sup (file, true, &own))
	own.id = elffile_build_id (file);
      if (own.id == NULL || strcmp (own.id, id) != 0)
	elffile_close (file);
    }
  free (own.id);
  return file->elf != NULL;
}

static bool
has_crc (const struct elffile *file, uint32_t wanted)
{
  uint64_t size = (uint64_t) file->status.st_size;
  AUTO_FREE unsigned char *chunk = xmalloc (CHUNK_SIZE);
  uLong crc = 0;
  bool ok = size <= 2 * ELFFILE_SECTION_LIMIT;
  for (uint64_t at = 0; ok && at < size; at += CHUNK_SIZE)
    {
      uInt length = size - at < CHUNK_SIZE ? (uInt) (size - at) : CHUNK_SIZE;
      ok = file_read_at (file->fd, chunk, length, at);
      crc = crc32 (crc, chunk, length);
    }
  return ok && crc == wanted;
}

/* Return PATH if the file there meets PROOF; else free it and return NULL.  */
static char *
check (char *path, const struct proof *proof)
{
  AUTO (elffile_close) struct elffile file;
  if (open_with_id (&file, path, proof->build_id)
      && (proof->other_than == NULL
	  || !pool_same_file (&file.status, proof->other_than))
      && (proof->build_id != NULL || has_crc (&file, proof->crc)))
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
  AUTO_FREE char *name
      = xasprintf ("/.build-id/%.2s/%s%s", build_id, build_id + 2, suffix);
  return search_folders (binaries, name,
			 &(struct proof){ .build_id = build_id });
}

/* Return the build-id that BINARY's debug file must have, or NULL.  */
static const char *
real_build_id (const struct binary *binary)
{
  return binary->id_is_made ? NULL : binary->build_id;
}

static char *
search_by_link (struct binary *binary)
{
  AUTO (elffile_close) struct elffile file;
  elffile_open (&file, binary_fd (binary));
  struct cursor cursor = elffile_cursor (&file, ".gnu_debuglink");
  if (cursor_left (&cursor) == 0)
    return NULL;
  const char *link = basename (cursor_string (&cursor));
  cursor_take (&cursor, -cursor.at & 3);
  struct proof proof
      = { real_build_id (binary), cursor_u32 (&cursor), &binary->file.status };

  const char *path = binary_last_path (binary);
  int length = (int) (basename (path) - path);
  AUTO_FREE char *beside = xasprintf ("%.*s%s", length, path, link);
  char *found = check (xstrdup (beside), &proof);
  if (found == NULL)
    found = check (xasprintf ("%.*s.debug/%s", length, path, link), &proof);
  return found ?: search_folders (binary->table, beside, &proof);
}

const char *
debugfile_path (struct binary *binary, bool may_download)
{
  const char *id = real_build_id (binary);
  struct binary_debug *debug = &binary->debug;
  if (!debug->has_searched_disk && id != NULL)
    debug->path = debugfile_by_id (binary->table, id, ".debug");
  if (!debug->has_searched_disk && debug->path == NULL)
    debug->path = search_by_link (binary);
  debug->has_searched_disk = true;

  struct debuginfod *servers = &binary->table->debuginfod;
  if (debug->path == NULL && !debug->has_asked_servers && id != NULL
      && may_download && debuginfod_is_usable (servers))
    {
      debug->has_asked_servers = true;
      debug->path = check (
	  debuginfod_fetch (servers, DEBUGINFOD_DEBUGINFO, id, binary->path),
	  &(struct proof){ .build_id = id });
    }
  return debug->path;
}

bool
debugfile_open (struct binary *binary, struct elffile *file)
{
  return open_with_id (file, debugfile_path (binary, true),
		       real_build_id (binary));
}

bool
debugfile_open_shared (struct binaries *binaries, const char *owner_path,
		       const struct debugfile_link *link, struct elffile *file)
{
  struct proof proof = { .build_id = link->id };
  AUTO_FREE char *real = realpath (owner_path, NULL);
  const char *owner = real ?: owner_path;
  int length = link->path[0] == '/' ? 0 : (int) (basename (owner) - owner);
  AUTO_FREE char *path
      = check (xasprintf ("%.*s%s", length, owner, link->path), &proof);
  if (path == NULL)
    path = debugfile_by_id (binaries, link->id, ".debug");
  if (path == NULL)
    path = debuginfod_fetch (&binaries->debuginfod, DEBUGINFOD_DEBUGINFO,
			     link->id, link->path);

  return open_with_id (file, path, link->id);
}
