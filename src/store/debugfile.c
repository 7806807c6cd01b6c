/* Finding separate debug files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/debugfile.h"

#include <zlib.h>

#include "elf/dwarfcheck.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"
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

/* Open FILE on FD, which is taken over and may be -1, if it has ID for its build-id or, being
   a supplementary file, for its checksum.  Without an ID any file will do.  */
static bool
open_with_id (struct elffile *file, int fd, const char *id)
{
  struct debugfile_link own = { 0 };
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

/* A file that is cut short may keep its build-id, but loses its sections.  */
static bool
has_sections (const struct elffile *file)
{
  return elf_nextscn (file->elf, NULL) != NULL;
}

static void
note_damage (const char *path, const struct proof *proof)
{
  if (proof->damaged_path == NULL || *proof->damaged_path != NULL)
    return;
  AUTO (elffile_close) struct elffile file = { 0 };
  int fd = root_open (proof->root, path);
  if (fd >= 0 && !(elffile_adopt (&file, fd) && has_sections (&file)))
    *proof->damaged_path = xstrdup (path);
}

/* Return PATH if the file there meets PROOF; else free it and return NULL.  */
static char *
check (char *path, const struct proof *proof)
{
  AUTO (elffile_close) struct elffile file;
  int fd = root_open (proof->root, path);
  if (open_with_id (&file, fd, proof->build_id)
      && (proof->other_than == NULL
	  || !pool_same_file (&file.status, proof->other_than))
      && (proof->build_id != NULL || has_crc (&file, proof->crc)))
    return path;
  if (fd >= 0)
    note_damage (path, proof);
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
debugfile_by_id (const struct binaries *binaries, const char *build_id,
		 const char *suffix)
{
  return search_by_id (binaries, &(struct proof){ .build_id = build_id },
		       suffix);
}

/* Return the build-id that BINARY's debug file must have, or NULL.  */
static const char *
real_build_id (const struct binary *binary)
{
  return binary->id_is_made ? NULL : binary->build_id;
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
  struct proof proof = { root, real_build_id (binary), cursor_u32 (&cursor),
			 &binary->file.status, &binary->debug.damaged_path };

  int length = (int) (basename (path) - path);
  AUTO_FREE char *beside = xasprintf ("%.*s%s", length, path, link);
  char *found = check (xstrdup (beside), &proof);
  if (found == NULL)
    found = check (xasprintf ("%.*s.debug/%s", length, path, link), &proof);
  return found ?: search_folders (binary->table, beside, &proof);
}

/* Return the path in ROOT of the debug file of BINARY, which is at PATH there.  */
static char *
search_separate (struct binary *binary, const struct root *root,
		 const char *path)
{
  struct proof proof = { root, real_build_id (binary),
			 .damaged_path = &binary->debug.damaged_path };
  return search_by_id (binary->table, &proof, ".debug")
	     ?: search_by_link (binary, root, path);
}

/* Return the path in ROOT of the file that LINK names, in the one at OWNER_PATH
   there.  */
static char *
search_shared (const struct binaries *binaries, const struct root *root,
	       const char *owner_path, const struct debugfile_link *link)
{
  AUTO_CLOSE int fd = root_open (root, owner_path);
  AUTO_FREE char *real = root_path_of (root, fd);
  const char *owner = real ?: owner_path;
  int length = link->path[0] == '/' ? 0 : (int) (basename (owner) - owner);
  struct proof proof = { root, .build_id = link->id };
  return check (xasprintf ("%.*s%s", length, owner, link->path), &proof)
	     ?: search_by_id (binaries, &proof, ".debug");
}

/* Make HELD, of BINARY, the file at PATH in ROOT, which is taken over and may be
   NULL.  Return whether it is open.  */
static bool
hold (struct binary *binary, struct binary_held *held, const struct root *root,
      char *path)
{
  int fd = root_open (root, path);
  if (fd < 0)
    {
      free (path);
      return false;
    }
  if (held->path == NULL)
    held->file = POOL_FILE (&binary->table->pool);
  free (held->path);
  held->path = path;
  held->file.master = &binary->file;
  pool_adopt (&held->file, fd);
  return true;
}

static bool
is_held (const struct binary_held *held)
{
  return held->path != NULL && held->file.fd >= 0;
}

/* Return a new descriptor for HELD, of BINARY, or -1.  The pool may have closed
   it.  */
static int
open_held (const struct binary *binary, const struct binary_held *held)
{
  if (is_held (held))
    return fcntl (held->file.fd, F_DUPFD_CLOEXEC, 0);
  int fd = root_open (NULL, held->file.path);
  return fd >= 0 ? fd : root_open (binary->debug.root, held->path);
}

/* Hold the file in ROOT that the DWARF of BINARY, which is at PATH there, shares
   with others.  */
static void
hold_shared (struct binary *binary, const struct root *root, const char *path)
{
  struct binary_debug *debug = &binary->debug;
  bool is_separate = is_held (&debug->separate);
  AUTO (elffile_close) struct elffile owner;
  struct debugfile_link link;
  elffile_open (&owner,
		is_separate ? debug->separate.file.fd : binary_fd (binary));
  if (debugfile_link_read (&owner, &link)
      && hold (binary, &debug->shared, root,
	       search_shared (binary->table, root,
			      is_separate ? debug->separate.path : path,
			      &link)))
    {
      free (debug->shared_id);
      debug->shared_id = xstrdup (link.id);
    }
  free (link.id);
}

/* Return whether the very file that we hold for BINARY is at PATH under our root.  */
static bool
is_ours_at (const struct binary *binary, const char *path)
{
  struct stat status;
  return stat (path, &status) == 0
	 && pool_same_file (&status, &binary->file.status);
}

static bool
has_skeletons (struct binary *binary)
{
  AUTO (elffile_close) struct elffile file;
  return elffile_open (&file, binary_fd (binary))
	 && dwarfcheck_has_skeletons (&file);
}

void
debugfile_visit (struct binary *binary, struct root *root, const char *path)
{
  struct binary_debug *debug = &binary->debug;
  if (root == NULL && debug->is_abroad && !debug->is_at_home)
    debug->is_at_home = is_ours_at (binary, path);
  if (root == NULL || binary->kind != BINARY_FILE
      || map_get (&root->searched, binary->key) != 0)
    return;
  *map_at (&root->searched, binary->key) = true;
  if (!debug->is_abroad)
    debug->is_at_home = is_ours_at (binary, binary->path);
  debug->is_abroad = true;

  /* The newest root is the likeliest to last, but one with debug files is
     better.  */
  bool is_needed = !is_held (&debug->separate)
		   && (hold (binary, &debug->separate, root,
			     search_separate (binary, root, path))
		       || (!debug->is_at_home && has_skeletons (binary)));
  if (!is_held (&debug->shared))
    {
      hold_shared (binary, root, path);
      is_needed |= is_held (&debug->shared) && !is_held (&debug->separate);
    }
  if (is_needed)
    {
      root_release (debug->root);
      debug->root = root_retain (root);
    }
}

const char *
debugfile_path (struct binary *binary, bool may_download)
{
  const char *id = real_build_id (binary);
  struct binary_debug *debug = &binary->debug;
  if (!debug->has_searched_disk)
    debug->path = search_separate (binary, NULL, binary_last_path (binary));
  debug->has_searched_disk = true;
  if (debug->path == NULL && debug->separate.path != NULL)
    {
      debug->path
	  = xstrdup (debug->separate.file.path ?: debug->separate.path);
      debug->is_separate_held = true;
    }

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

static void
warn_of_damage (struct binary *binary, const char *path)
{
  if (path != NULL && binary->debug.warnings++ == 0)
    log_warning (_ ("names, lines or callers of %s may be left out: the DWARF "
		    "in '%s' is damaged or cut short; build it again, or "
		    "install its package again"),
		 binary->path, path);
}

bool
debugfile_open (struct binary *binary, struct elffile *file)
{
  struct binary_debug *debug = &binary->debug;
  const char *path = debugfile_path (binary, true);
  if (!open_with_id (file,
		     debug->is_separate_held
			 ? open_held (binary, &debug->separate)
			 : root_open (NULL, path),
		     real_build_id (binary)))
    {
      /* A server may yet have a whole one.  */
      if (binary->table->debuginfod.is_allowed)
	warn_of_damage (binary, debug->damaged_path);
      return false;
    }
  if (!debug->has_checked_file
      && !(has_sections (file) && dwarfcheck_frames (file)))
    warn_of_damage (binary, path);
  debug->has_checked_file = true;
  return true;
}

/* Open the shared file with ID, if one of BINARIES has it under another root.  */
static bool
open_held_shared (const struct binaries *binaries, const char *id,
		  struct elffile *file)
{
  VECTOR_FOREACH (binary, &binaries->all)
    {
      const struct binary_debug *debug = &(*binary)->debug;
      if (debug->shared_id != NULL && strcmp (debug->shared_id, id) == 0
	  && open_with_id (file, open_held (*binary, &debug->shared), id))
	return true;
    }
  return false;
}

bool
debugfile_open_shared (struct binaries *binaries, const char *owner_path,
		       const struct debugfile_link *link, struct elffile *file)
{
  AUTO_FREE char *path
      = search_shared (binaries, NULL, owner_path ?: "", link);
  if (path == NULL && open_held_shared (binaries, link->id, file))
    return true;
  if (path == NULL)
    path = debuginfod_fetch (&binaries->debuginfod, DEBUGINFOD_DEBUGINFO,
			     link->id, link->path);
  return open_with_id (file, root_open (NULL, path), link->id);
}
