/* Output files that appear whole or not at all.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/atomic_file.h"

#include <sys/xattr.h>

#include "util/alloc.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/text.h"

#define STREAM_BUFFER_SIZE 65536

#define ACL_NAME "system.posix_acl_access"
#define ACL_LIMIT 4096

static bool
advise (struct failure *why)
{
  if (why->error == ENOSPC || why->error == EDQUOT)
    failure_advise (why, _ ("free some space, or write to another disk"));
  else if (why->error == EFBIG)
    failure_advise (why, _ ("raise 'ulimit -f'"));
  else if (why->error == EMFILE)
    failure_advise (why, _ ("raise 'ulimit -n'"));
  else
    failure_advise (why, _ ("choose a place that you can write to"));
  return false;
}

bool
folder_fail (const struct folder *folder, const char *name, int error,
	     struct failure *why)
{
  size_t length = strlen (folder->path);
  bool has_slash = length != 0 && folder->path[length - 1] == '/';
  failure_set (why, error, _ ("cannot write '%s%s%s'"), folder->path,
	       has_slash ? "" : "/", name);
  return advise (why);
}

/* Make PATH and its parents.  Return the errno that tells most, or zero; and count the new ones in *MADE.  */
static int
make_folders (const char *path, unsigned *made)
{
  AUTO_FREE char *part = xstrdup (path);
  int error = 0;
  for (size_t end = 1; end <= strlen (path); end++)
    if (path[end] == '/' || path[end] == '\0')
      {
	part[end] = '\0';
	if (mkdir (part, 0777) == 0)
	  ++*made;
	else if (errno != EEXIST && errno != ENOENT)
	  error = errno;
	part[end] = path[end];
      }
  return error;
}

bool
folder_open (struct folder *folder, const char *path, bool create,
	     struct failure *why)
{
  int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
  unsigned made = 0;
  int fd = open (path, flags);
  int error = errno;
  if (fd < 0 && error == ENOENT && create)
    {
      error = make_folders (path, &made);
      fd = open (path, flags);
      if (error == 0)
	error = errno;
    }

  if (fd >= 0)
    {
      /* Only trying tells: root passes every permission check in /proc.  */
      *folder = (struct folder){ .fd = fd,
				 .path = xstrdup (path),
				 .real_path = realpath (path, NULL),
				 .made = made };
      struct atomic_file trial;
      bool ok = atomic_file_begin (&trial, folder, "", 0600, why);
      atomic_file_discard (&trial);
      if (ok)
	return true;
      error = why->error;
      folder_close (folder);
    }
  failure_set (why, error, _ ("cannot write in the folder '%s'"), path);
  return advise (why);
}

bool
folder_open_parent (struct folder *folder, const char *path,
		    struct failure *why)
{
  AUTO_FREE char *parent = text_folder (path);
  return folder_open (folder, parent, false, why);
}

void
folder_revive (const struct folder *folder)
{
  struct stat status;
  if (folder->real_path == NULL
      || (fstat (folder->fd, &status) == 0 && status.st_nlink != 0))
    return;

  /* Whoever could remove it could also have left a link in its place.  */
  int flags = O_PATH | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW;
  AUTO_FREE char *parts = xstrdup (folder->real_path);
  AUTO_CLOSE int fd = open ("/", flags);
  for (char *rest = parts + 1; fd >= 0 && rest != NULL;)
    {
      const char *name = strsep (&rest, "/");
      AUTO_CLOSE int parent = fd;
      mkdirat (parent, name, 0777);
      fd = openat (parent, name, flags);
    }
  if (fd >= 0)
    dup3 (fd, folder->fd, O_CLOEXEC);
}

void
folder_unmake (const struct folder *folder)
{
  if (folder->real_path == NULL)
    return;
  AUTO_FREE char *path = xstrdup (folder->real_path);
  for (unsigned i = 0; i < folder->made && rmdir (path) == 0; i++)
    path[basename (path) - path - 1] = '\0';
}

void
folder_close (struct folder *folder)
{
  if (folder->path != NULL)
    file_close (folder->fd);
  free (folder->path);
  free (folder->real_path);
  folder->path = folder->real_path = NULL;
}

/* A pid would not do: ranks on different hosts share folders.  */
struct hidden_name
atomic_file_hidden_name (void)
{
  struct hidden_name name;
  snprintf (name.text, sizeof name.text, ".stackprof-%016" PRIx64,
	    hash_random ());
  return name;
}

/* Fail after an attempt to make FILE's hidden name.  */
static bool
fail_unnamed (struct atomic_file *file, const char *name, struct failure *why)
{
  file->temporary.text[0] = '\0';
  return folder_fail (file->folder, name, errno, why);
}

bool
atomic_file_begin (struct atomic_file *file, const struct folder *folder,
		   const char *name, mode_t mode, struct failure *why)
{
  /* A nameless file leaves nothing behind even if we are killed, but only
     /proc can name it later, and NFS has none.  */
  *file = (struct atomic_file){ .folder = folder };
  int fd = -1;
  if (access ("/proc/self/fd", X_OK) == 0)
    fd = openat (folder->fd, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (fd < 0)
    {
      file->temporary = atomic_file_hidden_name ();
      fd = openat (folder->fd, file->temporary.text,
		   O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    }
  if (fd < 0)
    return fail_unnamed (file, name, why);

  struct stat status;
  if ((mode & 077) != 0 && fstat (fd, &status) == 0)
    file->inode = status.st_ino;
  file->stream = alloc_checked (fdopen (fd, "w"));
  file->room = xmalloc (STREAM_BUFFER_SIZE);
  setvbuf (file->stream, file->room, _IOFBF, STREAM_BUFFER_SIZE);
  return true;
}

static int
close_stream (struct atomic_file *file)
{
  int result = fclose (file->stream);
  free (file->room);
  file->stream = NULL;
  return result;
}

bool
atomic_file_finish (struct atomic_file *file, const char *name,
		    struct failure *why)
{
  const struct folder *folder = file->folder;
  int fd = fileno (file->stream);
  int earlier = errno;
  int error = 0;
  if (fflush (file->stream) != 0 || (folder->durable && fsync (fd) != 0))
    error = errno;
  else if (ferror (file->stream))
    error = earlier ?: EIO;
  else if (file->temporary.text[0] == '\0')
    {
      char link[32];
      snprintf (link, sizeof link, "/proc/self/fd/%d", fd);
      file->temporary = atomic_file_hidden_name ();
      if (linkat (AT_FDCWD, link, folder->fd, file->temporary.text,
		  AT_SYMLINK_FOLLOW)
	  != 0)
	return fail_unnamed (file, name, why);
    }

  if (close_stream (file) != 0 && error == 0)
    error = errno;
  return error == 0 || folder_fail (folder, name, error, why);
}

bool
atomic_file_link (struct atomic_file *file, const struct folder *folder,
		  const char *name, const char *target, struct failure *why)
{
  *file = (struct atomic_file){ .folder = folder };
  file->temporary = atomic_file_hidden_name ();
  return symlinkat (target, folder->fd, file->temporary.text) == 0
	 || fail_unnamed (file, name, why);
}

void
atomic_file_copy_access (int folder, const char *name, int fd)
{
  struct stat old;
  struct stat own;
  if (fstatat (folder, name, &old, AT_SYMLINK_NOFOLLOW) != 0
      || fstat (fd, &own) != 0 || ((old.st_mode ^ own.st_mode) & S_IFMT) != 0)
    return;

  /* With an ACL, the group's bits are not the group's.  */
  char acl[ACL_LIMIT];
  int from = S_ISDIR (old.st_mode)
		 ? openat (folder, name,
			   O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
		 : file_open_regular (folder, name, O_NOFOLLOW, &own);
  ssize_t size = fgetxattr (from, ACL_NAME, acl, sizeof acl);
  bool has_acl = size >= 0 || (errno != ENODATA && errno != ENOTSUP);
  file_close (from);

  bool is_exact = fchown (fd, old.st_uid, old.st_gid) == 0
		  || fchown (fd, (uid_t) -1, old.st_gid) == 0;
  if (has_acl)
    is_exact = is_exact && size >= 0
	       && fsetxattr (fd, ACL_NAME, acl, (size_t) size, 0) == 0;
  else
    fremovexattr (fd, ACL_NAME);
  mode_t mode = S_ISDIR (old.st_mode) ? (old.st_mode & 07777) | S_IRWXU
				      : old.st_mode & 0666;
  fchmod (fd, is_exact ? mode : mode & (07707 | (mode & 07) << 3));
}

static void
keep_access (const struct atomic_file *file, const char *name)
{
  /* Whoever can write in the folder can put another file under our name.  */
  struct stat own;
  AUTO_CLOSE int fd = file_open_regular (
      file->folder->fd, file->temporary.text, O_NOFOLLOW, &own);
  if (fd >= 0 && own.st_ino == file->inode)
    atomic_file_copy_access (file->folder->fd, name, fd);
}

bool
atomic_file_replace (struct atomic_file *file, const char *name,
		     struct failure *why)
{
  int fd = file->folder->fd;
  if (file->inode != 0)
    keep_access (file, name);
  if (renameat (fd, file->temporary.text, fd, name) != 0)
    return folder_fail (file->folder, name, errno, why);
  file->temporary.text[0] = '\0';
  return true;
}

bool
atomic_file_claim (struct atomic_file *file, const char *name,
		   struct failure *why)
{
  int fd = file->folder->fd;
  if (renameat2 (fd, file->temporary.text, fd, name, RENAME_NOREPLACE) == 0)
    {
      file->temporary.text[0] = '\0';
      return true;
    }

  /* NFS refuses that flag, but there making a link is atomic.  */
  if (errno == EEXIST || linkat (fd, file->temporary.text, fd, name, 0) != 0)
    return folder_fail (file->folder, name, errno, why);
  atomic_file_discard (file);
  return true;
}

void
atomic_file_retract (struct atomic_file *file, const char *name)
{
  file->temporary = atomic_file_hidden_name ();
  renameat (file->folder->fd, name, file->folder->fd, file->temporary.text);
}

void
atomic_file_discard (struct atomic_file *file)
{
  if (file->stream != NULL)
    close_stream (file);
  if (file->temporary.text[0] != '\0')
    unlinkat (file->folder->fd, file->temporary.text, 0);
  file->temporary.text[0] = '\0';
}
