/* Where the split DWARF of a binary is looked for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/dwo.h"

#include "store/binaries.h"
#include "util/text.h"

/* Add the PATHS of the .dwo file NAME, which is WHOLE with its compile directory,
   beside the file at PATH.  */
static void
list_beside (const char *path, const char *whole, const char *name,
	     struct srclines_paths *paths)
{
  AUTO_FREE char *beside = text_folder (path);
  if (whole[0] != '/')
    VECTOR_PUSH (paths, xasprintf ("%s/%s", beside, whole));
  VECTOR_PUSH (paths, xasprintf ("%s/%s", beside, name));
  VECTOR_PUSH (paths, xasprintf ("%s/%s", beside, basename (name)));
}

/* Packages come first, since the .dwo files that they were made of may have been
   built again.  Wherever a file is found, its id must be the unit's.  */
void
dwo_list (void *context, const char *folder, const char *name,
	  struct srclines_paths *paths)
{
  const struct binary *binary = context;
  const char *ours = binary_last_path (binary);
  const char *path = binary->debug.is_abroad ? binary->path : ours;
  bool has_two_paths = strcmp (path, ours) != 0;
  const char *debug = binary->debug.path;
  VECTOR_PUSH (paths, xasprintf ("%s.dwp", path));
  if (has_two_paths)
    VECTOR_PUSH (paths, xasprintf ("%s.dwp", ours));
  if (debug != NULL)
    VECTOR_PUSH (paths, xasprintf ("%s.dwp", debug));

  AUTO_FREE char *whole = name[0] != '/' && folder != NULL
			      ? xasprintf ("%s/%s", folder, name)
			      : xstrdup (name);
  VECTOR_PUSH (paths, xstrdup (whole));
  list_beside (path, whole, name, paths);
  if (has_two_paths)
    list_beside (ours, whole, name, paths);

  AUTO_FREE char *roots = xstrdup (binary->table->debug_path);
  for (char *rest = roots, *root;
       (root = strtok_r (rest, ":", &rest)) != NULL;)
    {
      VECTOR_PUSH (paths, xasprintf ("%s/%s.dwp", root, path));
      VECTOR_PUSH (paths, xasprintf ("%s/%s.dwp", root, basename (path)));
      VECTOR_PUSH (paths, xasprintf ("%s/%s", root, name));
      VECTOR_PUSH (paths, xasprintf ("%s/%s", root, basename (name)));
    }
}

/* Return whether PATH lies below the LENGTH bytes of FOLDER.  */
static bool
is_below (const char *path, const char *folder, size_t length)
{
  return length != 0 && strncmp (path, folder, length) == 0
	 && path[length] == '/' && strstr (path + length, "/../") == NULL;
}

/* Return whether PATH lies below the folder of OTHER, which may be NULL.  */
static bool
is_beside (const char *path, const char *other)
{
  const char *slash = other != NULL ? strrchr (other, '/') : NULL;
  return slash != NULL && is_below (path, other, (size_t) (slash - other));
}

/* Return whether the DWARF of BINARY may lead us to PATH under our own root.  */
static bool
may_open_ours (const struct binary *binary, const char *path)
{
  const struct binary_debug *debug = &binary->debug;
  bool may
      = !debug->is_abroad || (debug->is_at_home && !debug->is_separate_held)
	|| is_beside (path, binary->file.path)
	|| is_beside (path, debug->is_separate_held ? debug->separate.file.path
						    : debug->path);
  for (const char *folder = binary->table->debug_path;
       !may && *folder != '\0';)
    {
      size_t length = strcspn (folder, ":");
      may = is_below (path, folder, length);
      folder += length + (folder[length] == ':');
    }
  return may;
}

int
dwo_open (void *context, const char *path)
{
  const struct binary *binary = context;
  const struct root *root = binary->debug.root;
  int fd = root != NULL ? root_open (root, path) : -1;
  return fd < 0 && may_open_ours (binary, path) ? root_open (NULL, path) : fd;
}
