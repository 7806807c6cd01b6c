/* The table of all binaries, by identity.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/binaries.h"

#include "elf/srclines.h"
#include "store/inode.h"
#include "store/zip.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/log.h"
#include "util/text.h"

#define SWEEP_STEP 256
#define FOREIGN_FILE_LIMIT 4096

struct binaries *
binaries_begin (const struct access *access)
{
  struct binaries *binaries = xcalloc (1, sizeof *binaries);
  binaries->access = access;
  binaries->debug_path = BINARIES_DEBUG_PATH;
  binaries->pool = pool_make ();
  binaries->roots.pool = &binaries->pool;
  binaries->next_sweep = SWEEP_STEP;
  binaries->last_key = hash_random ();
  return binaries;
}

void
binaries_end (struct binaries *binaries)
{
  if (binaries == NULL)
    return;
  VECTOR_FOREACH (binary, &binaries->all)
    binary_free (*binary);
  debuginfod_close (&binaries->debuginfod);
  free (binaries->all.items);
  free (binaries->pool.open.items);
  map_clear (&binaries->roots.open);
  map_clear (&binaries->aliases);
  map_clear (&binaries->foreign_files);
  free (binaries);
}

/* Copies of one build are one binary, as long as their code lies alike.  */
static uint64_t
content_key (const struct binary *binary)
{
  uint64_t layout
      = hash_bytes (binary->segments.items,
		    binary->segments.count * sizeof (struct segment), 0);
  return hash_text (binary->build_id, layout);
}

static uint64_t
status_key (const struct stat *status)
{
  uint64_t fields[]
      = { status->st_dev, status->st_ino, (uint64_t) status->st_size,
	  clock_ns_of (status->st_mtim), clock_ns_of (status->st_ctim) };
  return hash_bytes (fields, sizeof fields, 0);
}

static uint64_t
mapped_key (const struct mapped_file *mapped)
{
  /* The vDSO of 32-bit processes is another file of the same name.  */
  uint64_t fields[]
      = { mapped->device, mapped->inode, mapped->generation,
	  mapped->path[0] == '[' && mapped->start_pc > UINT32_MAX };
  uint64_t seed = mapped->build_id_size != 0
		      ? hash_bytes (mapped->build_id, mapped->build_id_size, 0)
		      : hash_bytes (fields, sizeof fields, 0);
  return hash_text (mapped->path, seed);
}

static void
insert (struct binaries *binaries, struct binary *binary)
{
  binary->table = binaries;
  binary->key = binaries->last_key
      = hash_bytes (&binaries->last_key, sizeof binaries->last_key, 0);
  bool is_made = binary->file.is_made || binary->kind != BINARY_FILE;
  binary->file = POOL_FILE (&binaries->pool);
  binary->file.is_made = is_made;
  VECTOR_PUSH (&binaries->all, binary);
}

/* Put BINARY, which was read from FD, in the table, or return the equal one
   that is there.  Both are taken over.  */
static struct binary *
enter (struct binaries *binaries, struct binary *binary, int fd)
{
  struct binary *known
      = binary->build_id != NULL
	    ? map_get_pointer (&binaries->aliases, content_key (binary))
	    : NULL;
  if (known != NULL)
    {
      /* A larger copy is one that has not been stripped, or else is padded.  */
      bool is_richer
	  = !binary->is_fragment
	    && binary->file.status.st_size > known->file.status.st_size;
      bool is_made = binary->file.is_made || known->kind != BINARY_FILE;
      binary_free (binary);
      if (known->file.fd < 0 || is_richer)
	{
	  binary_unload (known);
	  pool_adopt (&known->file, fd);
	  known->file.is_made = is_made;
	}
      else
	file_close (fd);
      return known;
    }

  if (strcmp (binary->path, "[vdso]") == 0)
    binary->kind = BINARY_VDSO;
  insert (binaries, binary);
  if (binary->build_id != NULL)
    map_put_pointer (&binaries->aliases, content_key (binary), binary);
  pool_adopt (&binary->file, fd);
  log_line (LOG_BINARIES, _ ("new binary %s, build-id %s"), binary->path,
	    binary->build_id ?: _ ("none"));
  return binary;
}

/* Return whether we hold the inode of MAPPED open, so that no other file can have
   got its number, and it still is BINARY.  */
static bool
holds_inode (const struct binary *binary, const struct mapped_file *mapped)
{
  const struct pool_file *file = &binary->file;
  int fd = file->original_fd >= 0 ? file->original_fd : file->fd;
  struct stat status;
  return !file->is_made && fd >= 0 && fstat (fd, &status) == 0
	 && pool_same_file (&status, &binary->file.status)
	 && inode_is_mapped (mapped, fd, &status)
	 && inode_is_unchanged (mapped, &status, false)
	 && (status_key (&status) == status_key (&binary->file.status)
	     || binary_is_in (binary, fd));
}

/* The search for the file of a mapping.  */
struct search
{
  const struct mapped_file *mapped;
  /* Whether the file in hand was found by its path.  */
  bool by_path;
  /* Set if the mapped file was found, and the code is not that of an ELF
     file.  */
  bool is_foreign;
  /* For a member of an archive, where it starts.  */
  uint64_t start;
};

static bool
starts_like_elf (int fd, uint64_t offset)
{
  char magic[SELFMAG];
  return file_read_at (fd, magic, sizeof magic, offset)
	 && memcmp (magic, ELFMAG, SELFMAG) == 0;
}

/* Return the binary in FD, or NULL if it has no code.  Nor does a copy of just
   the text count, which is made in a file without a name.  */
static struct binary *
read_mapped (int fd, const struct mapped_file *mapped)
{
  struct binary *binary = binary_read (fd, mapped->path);
  if (binary == NULL || !binary->is_fragment
      || binary->file.status.st_nlink != 0)
    return binary;
  binary_free (binary);
  return NULL;
}

/* Return the binary with the build-id of MAPPED, if this ATTEMPT reaches that.  */
static struct binary *
try_build_id (struct binaries *binaries, const struct mapped_file *mapped,
	      unsigned attempt)
{
  int fd = binaries->access->open (mapped, attempt);
  if (fd < 0)
    return NULL;
  AUTO_FREE char *wanted = text_hex (mapped->build_id, mapped->build_id_size);
  struct binary *binary = read_mapped (fd, mapped);
  if (binary != NULL && binary->build_id != NULL
      && strcmp (binary->build_id, wanted) == 0)
    return enter (binaries, binary, fd);
  if (binary != NULL)
    binary_free (binary);
  file_close (fd);
  return NULL;
}

/* Return the binary that is MEMBER of the archive FD, which has STATUS and is at
   PATH.  It gets a file of its own, in memory.  */
static struct binary *
extract (struct binaries *binaries, int fd, const struct stat *status,
	 const char *path, const struct zip_member *member)
{
  uint64_t key = status_key (status) + member->offset;
  struct binary *binary = map_get_pointer (&binaries->aliases, key);
  if (binary != NULL && binary->file.fd >= 0)
    return binary;
  int copy = pool_has_room (&binaries->pool, member->size)
		 ? file_from_part (fd, member->offset, member->size)
		 : -1;
  AUTO_FREE char *name
      = xasprintf ("%s" ZIP_SEPARATOR "%s", path, member->name);
  binary = binary_read (copy, name);
  if (binary == NULL)
    {
      file_close (copy);
      return NULL;
    }
  binary->file.is_made = true;
  binary = enter (binaries, binary, copy);
  map_put_pointer (&binaries->aliases, key, binary);
  return binary;
}

/* Return whether FD, the inode of MAPPED with STATUS, is an archive.  A compiler maps
   its file again and again, and writes it in between, so a no holds for as long as
   the size does.  */
static bool
is_archive (struct binaries *binaries, const struct mapped_file *mapped,
	    int fd, const struct stat *status)
{
  uint64_t fields[] = { status->st_dev, status->st_ino, mapped->generation,
			(uint64_t) status->st_size };
  uint64_t key
      = hash_text (mapped->path, hash_bytes (fields, sizeof fields, 0));
  if (map_get (&binaries->foreign_files, key) != 0)
    return false;
  if (zip_is_archive (fd, (uint64_t) status->st_size))
    return true;
  if (binaries->foreign_files.count >= FOREIGN_FILE_LIMIT)
    map_clear (&binaries->foreign_files);
  *map_at (&binaries->foreign_files, key) = true;
  return false;
}

/* Return the binary in FD, the mapped inode, which has STATUS and is not ELF.  If
   it is no archive either, it holds the work of a compiler, and may change.  */
static struct binary *
try_archive (struct binaries *binaries, struct search *search, int fd,
	     const struct stat *status)
{
  const struct mapped_file *mapped = search->mapped;
  struct zip_member member = { 0 };
  struct binary *binary = NULL;
  if (!is_archive (binaries, mapped, fd, status)
      || !zip_find (fd, (uint64_t) status->st_size, mapped->offset, &member)
      || !starts_like_elf (fd, member.offset))
    search->is_foreign = true;
  else if (inode_is_unchanged (mapped, status, search->by_path)
	   && (binary = extract (binaries, fd, status, mapped->path, &member))
		  != NULL)
    search->start = member.offset;
  free (member.name);
  return binary;
}

/* Return the binary in the mapped inode, if this ATTEMPT reaches that.  */
static struct binary *
try_inode (struct binaries *binaries, struct search *search, unsigned attempt)
{
  const struct mapped_file *mapped = search->mapped;
  struct stat status;
  struct binary *binary = NULL;
  int fd = inode_try (binaries->access, mapped, attempt, &status);
  if (fd < 0)
    return NULL;
  if (!starts_like_elf (fd, 0))
    binary = try_archive (binaries, search, fd, &status);
  else if (inode_is_unchanged (mapped, &status, search->by_path))
    {
      binary = map_get_pointer (&binaries->aliases, status_key (&status));
      if (binary == NULL && (binary = read_mapped (fd, mapped)) != NULL)
	{
	  binary = enter (binaries, binary, fd);
	  map_put_pointer (&binaries->aliases, status_key (&status), binary);
	  return binary;
	}
      search->is_foreign = binary == NULL;
    }
  file_close (fd);
  return binary;
}

/* Return whether MAPPED, whose file is out of reach, is a memfd that shows no sign
   of being ELF.  */
static bool
is_lost_jit (const struct binaries *binaries, const struct mapped_file *mapped)
{
  char magic[SELFMAG];
  return mapped->build_id_size == 0 && startswith (mapped->path, "/memfd:")
	 && !(binaries->access->read (mapped->pid,
				      mapped->start_pc - mapped->offset, magic,
				      sizeof magic)
	      && memcmp (magic, ELFMAG, SELFMAG) == 0);
}

static struct binary *
add_missing (struct binaries *binaries, const struct mapped_file *mapped)
{
  struct binary *binary = xcalloc (1, sizeof *binary);
  binary->kind = BINARY_MISSING;
  binaries->missed++;
  binary->path = xstrdup (mapped->path);
  if (mapped->build_id_size != 0)
    binary->build_id = text_hex (mapped->build_id, mapped->build_id_size);
  insert (binaries, binary);
  log_line (LOG_BINARIES,
	    _ ("new binary %s, whose file is gone, changed or unreadable"),
	    binary->path);
  return binary;
}

struct binary *
binaries_map (struct binaries *binaries, const struct mapped_file *mapped,
	      uint64_t *start)
{
  *start = 0;

  /* An inode proves less than a build-id: its contents can change.  */
  uint64_t key = mapped_key (mapped);
  struct binary *known = map_get_pointer (&binaries->aliases, key);
  if (known != NULL && known->file.fd >= 0
      && (mapped->build_id_size != 0 || known->kind == BINARY_VDSO))
    return known;

  /* Where stat gives another device, as on Btrfs, an inode's number may not be
     unique, and the process's own file proves more.  */
  bool is_held = known != NULL && holds_inode (known, mapped);
  if (is_held && inode_is_on_device (mapped, &known->file.status))
    return known;

  struct binary *binary = NULL;
  for (unsigned attempt = 0; binary == NULL && attempt < ACCESS_ATTEMPTS;
       attempt++)
    {
      struct search search
	  = { mapped, .by_path = access_is_by_path (attempt) };
      binary = mapped->build_id_size != 0
		   ? try_build_id (binaries, mapped, attempt)
		   : try_inode (binaries, &search, attempt);
      *start = search.start;
      if (search.is_foreign || search.start != 0)
	return binary;
    }

  if (binary == NULL && known != NULL
      && (is_held || mapped->build_id_size != 0
	  || known->kind == BINARY_MISSING))
    return known;
  if (binary == NULL && is_lost_jit (binaries, mapped))
    return NULL;
  if (binary == NULL)
    binary = add_missing (binaries, mapped);
  map_put_pointer (&binaries->aliases, key, binary);
  return binary;
}

/* Give BINARY, which is open, a build-id if it has none.  */
static bool
identify (struct binary *binary)
{
  if (binary->build_id == NULL)
    {
      binary->build_id = binary_make_id (
	  binary->file.fd, (uint64_t) binary->file.status.st_size);
      binary->id_is_made = true;
    }
  binary->file.is_used = binary->build_id != NULL;
  return binary->file.is_used;
}

/* Packages replace their files, and never overwrite them.  */
static bool
is_system_file (const char *path)
{
  return (startswith (path, "/usr/") && !startswith (path, "/usr/local/"))
	 || startswith (path, "/lib");
}

bool
binaries_use (struct binary *binary, const struct mapped_file *mapped)
{
  for (unsigned attempt = 0; binary_fd (binary) < 0; attempt++)
    {
      if (attempt == ACCESS_ATTEMPTS)
	return false;
      binary_offer (binary, binary->table->access->open (mapped, attempt));
    }
  if (!is_system_file (binary->path))
    pool_protect (&binary->file);
  return identify (binary);
}

struct binary *
binaries_add (struct binaries *binaries, int fd, const char *path)
{
  struct binary *binary = binary_read (fd, path);
  if (binary == NULL)
    {
      file_close (fd);
      return NULL;
    }
  binary = enter (binaries, binary, fd);
  return identify (binary) ? binary : NULL;
}

struct binary *
binaries_open (struct binaries *binaries, const char *path,
	       struct failure *why)
{
  int fd = file_open_regular (AT_FDCWD, path, 0, NULL);
  struct binary *binary = fd >= 0 ? binaries_add (binaries, fd, path) : NULL;
  if (fd < 0 && errno != EINVAL)
    failure_set (why, errno, _ ("cannot open '%s'"), path);
  else if (binary == NULL)
    failure_set (why, 0,
		 _ ("'%s' is not an ELF program or library; name the linked "
		    "file that ran, not a script or an object file"),
		 path);
  return binary;
}

bool
binaries_want_sweep (const struct binaries *binaries)
{
  return binaries->aliases.count >= binaries->next_sweep;
}

void
binaries_sweep (struct binaries *binaries)
{
  /* The marked ones keep their aliases; a used one is found again by its
     contents.  */
  struct map aliases = { 0 };
  MAP_FOREACH (slot, &binaries->aliases)
    {
      struct binary *binary = map_pointer_in (slot);
      if (binary->is_marked
	  || (binary->file.is_used
	      && (binary->id_is_made || binary->kind == BINARY_MISSING
		  || slot->key == content_key (binary))))
	map_put_pointer (&aliases, slot->key, binary);
    }
  map_clear (&binaries->aliases);
  binaries->aliases = aliases;
  binaries->next_sweep = aliases.count + aliases.count / 8 + SWEEP_STEP;

  size_t kept = 0;
  for (size_t i = 0; i < binaries->all.count; i++)
    {
      struct binary *binary = binaries->all.items[i];
      if (!binary->is_marked && !binary->file.is_used)
	{
	  binary_free (binary);
	  continue;
	}
      if (!binary->is_marked)
	binary_unload (binary);
      binary->is_marked = false;
      binaries->all.items[kept++] = binary;
    }
  binaries->all.count = kept;
}

void
binaries_release (struct binary *binary)
{
  if (binary->srclines == NULL || srclines_is_empty (binary->srclines)
      || !binary->table->keeps_dwarf)
    binary_unload (binary);
}
