/* The debug files of a binary: from our disk, another root, or a server.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/debugfile.h"

#include "elf/dwarfcheck.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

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
  struct debugsearch_link link;
  elffile_open (&owner,
		is_separate ? debug->separate.file.fd : binary_fd (binary));
  if (debugsearch_read_link (&owner, &link)
      && hold (binary, &debug->shared, root,
	       debugsearch_shared (binary->table, root,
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
			     debugsearch_separate (binary, root, path))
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
  const char *id = binary_real_id (binary);
  struct binary_debug *debug = &binary->debug;
  if (!debug->has_searched_disk)
    debug->path
	= debugsearch_separate (binary, NULL, binary_last_path (binary));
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
      debug->path = debugsearch_check (
	  debuginfod_fetch (servers, DEBUGINFOD_DEBUGINFO, id, binary->path),
	  id);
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
  if (!debugsearch_open (file,
			 debug->is_separate_held
			     ? open_held (binary, &debug->separate)
			     : root_open (NULL, path),
			 binary_real_id (binary)))
    {
      /* A server may yet have a whole one.  */
      if (binary->table->debuginfod.is_allowed)
	warn_of_damage (binary, debug->damaged_path);
      return false;
    }
  if (!debug->has_checked_file
      && !(elffile_has_sections (file) && dwarfcheck_frames (file)))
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
	  && debugsearch_open (file, open_held (*binary, &debug->shared), id))
	return true;
    }
  return false;
}

bool
debugfile_open_shared (struct binaries *binaries, const char *owner_path,
		       const struct debugsearch_link *link,
		       struct elffile *file)
{
  AUTO_FREE char *path
      = debugsearch_shared (binaries, NULL, owner_path ?: "", link);
  if (path == NULL && open_held_shared (binaries, link->id, file))
    return true;
  if (path == NULL)
    path = debuginfod_fetch (&binaries->debuginfod, DEBUGINFOD_DEBUGINFO,
			     link->id, link->path);
  return debugsearch_open (file, root_open (NULL, path), link->id);
}
