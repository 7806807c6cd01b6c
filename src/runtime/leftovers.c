/* Deleting the files that --jit has had a runtime write.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/leftovers.h"

#include <dirent.h>
#include <fnmatch.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/text.h"

void
leftovers_remove_dump (const char *path, const struct stat *status)
{
  struct stat now;
  AUTO_FREE char *name = text_folder (path);
  AUTO_CLOSE int folder = open (name, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (fstatat (folder, basename (path), &now, AT_SYMLINK_NOFOLLOW) == 0
      && now.st_ino == status->st_ino && now.st_dev == status->st_dev)
    unlinkat (folder, basename (path), 0);
}

/* Return whether the log NAME in FOLDER was also asked for by other options, such as --prof.  Otherwise it
   tells only of the heap.  */
static bool
is_wanted_log (int folder, const char *name)
{
  char text[4096] = "";
  AUTO_CLOSE int fd = file_open_regular (folder, name, O_NOFOLLOW, NULL);
  if (fd < 0 || read (fd, text, sizeof text - 1) < 0)
    return true;
  for (const char *line = text; strchr (line, '\n') != NULL;
       line = strchr (line, '\n') + 1)
    if (!startswith (line, "v8-") && !startswith (line, "new,")
	&& !startswith (line, "delete,") && !startswith (line, "heap-"))
      return true;
  return false;
}

/* V8 starts a log for each isolate as soon as any option asks for code to be logged.  */
static void
remove_logs (const char *path, uint32_t pid)
{
  AUTO_FREE char *pattern = xasprintf ("isolate-0x*-%" PRIu32 "-v8.log", pid);
  DIR *folder = opendir (path);
  if (folder == NULL)
    return;
  for (const struct dirent *entry; (entry = readdir (folder)) != NULL;)
    if (fnmatch (pattern, entry->d_name, 0) == 0
	&& !is_wanted_log (dirfd (folder), entry->d_name))
      unlinkat (dirfd (folder), entry->d_name, 0);
  closedir (folder);
}

void
leftovers_remove_rest (const char *path, enum runtime runtime, uint32_t pid)
{
  AUTO_FREE char *folder = text_folder (path);
  if (runtime == RUNTIME_NODE)
    remove_logs (folder, pid);
  /* LLVM makes a folder for each.  */
  else if (runtime == RUNTIME_JULIA)
    rmdir (folder);
}
