/* The root folders of processes that do not share ours.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/root.h"

#include <linux/openat2.h>
#include <sys/syscall.h>

#include "util/file.h"
#include "util/hash.h"

/* How often to ask again when a rename elsewhere has upset the kernel's check.  */
#define OPEN_ATTEMPTS 4

/* Return what tells the folder at PATH from others, and from itself in another
   mount namespace, or zero.  */
static uint64_t
key_of (int directory, const char *path)
{
  struct statx status = { 0 };
  if (statx (directory, path, AT_EMPTY_PATH | AT_STATX_DONT_SYNC,
	     STATX_INO | STATX_MNT_ID, &status)
      != 0)
    return 0;
  uint64_t fields[]
      = { status.stx_mnt_id, status.stx_ino,
	  map_pair (status.stx_dev_major, status.stx_dev_minor) };
  return hash_bytes (fields, sizeof fields, 0) | 1;
}

struct root *
root_of (struct roots *roots, uint32_t pid)
{
  /* A short process has gone by now, which /proc takes far longer to tell.  */
  if (getpgid ((pid_t) pid) < 0 && errno == ESRCH)
    return NULL;

  char path[32];
  snprintf (path, sizeof path, "/proc/%" PRIu32 "/root", pid);
  if (roots->own_key == 0)
    roots->own_key = key_of (AT_FDCWD, "/");
  uint64_t key = key_of (AT_FDCWD, path);
  if (key == 0 || key == roots->own_key)
    return NULL;

  /* Once a folder is closed, its key may pass to another.  */
  struct root *root = map_get_pointer (&roots->open, key);
  if (root != NULL && root->folder.fd >= 0)
    return root_retain (root);
  int fd = open (path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0)
    return NULL;
  root = xmalloc (sizeof *root);
  *root = (struct root){ .table = roots,
			 .key = key_of (fd, ""),
			 .references = 1,
			 .folder = POOL_FILE (roots->pool) };
  root->folder.is_used = true;
  pool_adopt (&root->folder, fd);
  map_put_pointer (&roots->open, root->key, root);
  return root;
}

struct root *
root_retain (struct root *root)
{
  if (root != NULL)
    root->references++;
  return root;
}

void
root_release (struct root *root)
{
  if (root == NULL || --root->references != 0)
    return;
  if (map_get_pointer (&root->table->open, root->key) == root)
    map_remove (&root->table->open, root->key);
  pool_close (&root->folder);
  free (root->folder.path);
  map_clear (&root->searched);
  free (root);
}

int
root_open (const struct root *root, const char *path)
{
  if (root == NULL || path == NULL)
    return file_open_regular (AT_FDCWD, path, 0, NULL);

  struct open_how how = { .flags = O_PATH | O_CLOEXEC,
			  .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };
  AUTO_CLOSE int handle = -1;
  for (int i = 0;
       i < OPEN_ATTEMPTS && handle < 0 && (i == 0 || errno == EAGAIN); i++)
    handle
	= (int) syscall (SYS_openat2, root->folder.fd, path, &how, sizeof how);
  struct stat status;
  return handle >= 0 ? file_reopen_regular (handle, &status) : -1;
}

char *
root_path_of (const struct root *root, int fd)
{
  AUTO_FREE char *path = file_name_of (fd);
  AUTO_FREE char *top
      = root != NULL ? file_name_of (root->folder.fd) : xstrdup ("/");
  if (path == NULL || top == NULL || !startswith (path, top))
    return NULL;
  return xstrdup (path + (top[1] != '\0' ? strlen (top) : 0));
}
