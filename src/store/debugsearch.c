/* Looking on disk for the debug files of a build.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/debugsearch.h"

#include <zlib.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/text.h"

#define CHUNK_SIZE 65536

/* Where a candidate is, and what it must have: the id or, without one, the
   CRC.  */
struct proof
{
  const struct root *root;
  const char *build_id;
  uint32_t crc;
  /* The file that it must not be, or NULL.  */
  const struct stat *other_than;
  /* Where to note the path of the first that is cut short or not ELF, or NULL.  */
  char **damaged_path;
};

/* Fill *LINK from the .debug_sup of FILE, if that says of it what IS_SUPPLEMENTARY
   does.  */
static bool
read_debug_sup (const struct elffile *file, bool is_supplementary,
		struct debugsearch_link *link)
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
debugsearch_read_link (const struct elffile *file,
		       struct debugsearch_link *link)
{
  struct cursor cursor = elffile_cursor (file, ".gnu_debugaltlink");
  *link = (struct debugsearch_link){ .path = cursor_string (&cursor) };
  size_t size = cursor_left (&cursor);
  if (cursor.failed || size == 0)
    return read_debug_sup (file, false, link);
  link->id = text_hex (cursor_take (&cursor, size), size);
  return true;
}

bool
debugsearch_open (struct elffile *file, int fd, const char *id)
{
  struct debugsearch_link own = { 0 };
  if (elffile_adopt (file, fd) && id != NULL)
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

static void
note_damage (const char *path, const struct proof *proof)
{
  if (proof->damaged_path == NULL || *proof->damaged_path != NULL)
    return;
  AUTO (elffile_close) struct elffile file = { 0 };
  int fd = root_open (proof->root, path);
  if (fd >= 0 && !(elffile_adopt (&file, fd) && elffile_has_sections (&file)))
    *proof->damaged_path = xstrdup (path);
}

/* Return PATH if the file there meets PROOF; else free it and return NULL.  */
static char *
check (char *path, const struct proof *proof)
{
  AUTO (elffile_close) struct elffile file;
  int fd = root_open (proof->root, path);
  if (debugsearch_open (&file, fd, proof->build_id)
      && (proof->other_than == NULL
	  || !pool_same_file (&file.status, proof->other_than))
      && (proof->build_id != NULL || has_crc (&file, proof->crc)))
    return path;
  if (fd >= 0)
    note_damage (path, proof);
  free (path);
  return NULL;
}

char *
debugsearch_check (char *path, const char *build_id)
{
  return check (path, &(struct proof){ .build_id = build_id });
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

static char *
search_by_id (const struct binaries *binaries, const struct proof *proof,
	      const char *suffix)
{
  const char *id = proof->build_id;
  if (id == NULL || strlen (id) < 2)
    return NULL;
  AUTO_FREE char *name
      = xasprintf ("/.build-id/%.2s/%s%s", id, id + 2, suffix);
  return search_folders (binaries, name, proof);
}

char *
debugsearch_by_id (const struct binaries *binaries, const char *build_id,
		   const char *suffix)
{
  return search_by_id (binaries, &(struct proof){ .build_id = build_id },
		       suffix);
}

static char *
search_by_link (struct binary *binary, const struct root *root,
		const char *path)
{
  AUTO (elffile_close) struct elffile file;
  elffile_open (&file, binary_fd (binary));
  struct cursor cursor = elffile_cursor (&file, ".gnu_debuglink");
  if (cursor_left (&cursor) == 0)
    return NULL;
  const char *link = basename (cursor_string (&cursor));
  cursor_take (&cursor, -cursor.at & 3);
  struct proof proof = { root, binary_real_id (binary), cursor_u32 (&cursor),
			 &binary->file.status, &binary->debug.damaged_path };

  int length = (int) (basename (path) - path);
  AUTO_FREE char *beside = xasprintf ("%.*s%s", length, path, link);
  char *found = check (xstrdup (beside), &proof);
  if (found == NULL)
    found = check (xasprintf ("%.*s.debug/%s", length, path, link), &proof);
  return found ?: search_folders (binary->table, beside, &proof);
}

char *
debugsearch_separate (struct binary *binary, const struct root *root,
		      const char *path)
{
  struct proof proof = { root, binary_real_id (binary),
			 .damaged_path = &binary->debug.damaged_path };
  return search_by_id (binary->table, &proof, ".debug")
	     ?: search_by_link (binary, root, path);
}

char *
debugsearch_shared (const struct binaries *binaries, const struct root *root,
		    const char *owner_path,
		    const struct debugsearch_link *link)
{
  AUTO_CLOSE int fd = root_open (root, owner_path);
  AUTO_FREE char *real = root_path_of (root, fd);
  const char *owner = real ?: owner_path;
  int length = link->path[0] == '/' ? 0 : (int) (basename (owner) - owner);
  struct proof proof = { root, .build_id = link->id };
  return check (xasprintf ("%.*s%s", length, owner, link->path), &proof)
	     ?: search_by_id (binaries, &proof, ".debug");
}
