/* Reading files that may be anything.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/file.h"

#include <sys/mman.h>
#include <sys/sendfile.h>

#include "util/alloc.h"

#define CHUNK_SIZE 65536
#define TEXT_LIMIT ((size_t) 256 << 20)

void
file_close (int fd)
{
  int error = errno;
  if (fd >= 0)
    close (fd);
  errno = error;
}

static bool
is_regular (int fd, struct stat *status)
{
  if (fstat (fd, status) != 0)
    return false;
  if (!S_ISREG (status->st_mode))
    errno = S_ISDIR (status->st_mode) ? EISDIR : EINVAL;
  return S_ISREG (status->st_mode);
}

/* O_NONBLOCK keeps us from waiting for the holder of a lease.  */
#define READ_MODE (O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)

int
file_reopen_regular (int handle, struct stat *status)
{
  if (!is_regular (handle, status))
    return -1;
  char link[32];
  snprintf (link, sizeof link, "/proc/self/fd/%d", handle);
  return open (link, READ_MODE);
}

int
file_open_regular (int directory, const char *path, int flags,
		   struct stat *status)
{
  struct stat unwanted;
  status = status ?: &unwanted;
  AUTO_CLOSE int handle
      = openat (directory, path ?: "", O_PATH | O_CLOEXEC | flags);
  if (handle < 0)
    return -1;
  int fd = file_reopen_regular (handle, status);
  if (fd >= 0 || errno != ENOENT)
    return fd;

  /* There is no /proc.  */
  fd = openat (directory, path ?: "", READ_MODE | flags);
  if (fd < 0 || is_regular (fd, status))
    return fd;
  file_close (fd);
  return -1;
}

bool
file_read_at (int fd, void *bytes, size_t size, uint64_t offset)
{
  for (size_t done = 0; done < size;)
    {
      ssize_t got = TEMP_FAILURE_RETRY (pread (
	  fd, (char *) bytes + done, size - done, (off_t) (offset + done)));
      if (got == 0)
	errno = EIO;
      if (got <= 0)
	return false;
      done += (size_t) got;
    }
  return true;
}

bool
file_read_all (int fd, size_t limit, struct buffer *contents)
{
  for (size_t total = 0; total <= limit;)
    {
      size_t room = total < 4096 ? 4096 : CHUNK_SIZE;
      unsigned char *chunk = buffer_extend (contents, room);
      contents->size -= room;
      ssize_t got = TEMP_FAILURE_RETRY (read (fd, chunk, room));
      if (got <= 0)
	{
	  *chunk = '\0';
	  return got == 0;
	}
      contents->size += (size_t) got;
      total += (size_t) got;
    }
  errno = EFBIG;
  return false;
}

char *
file_read_text (const char *format, ...)
{
  char path[PATH_MAX];
  FORMAT_ARGUMENTS (path, sizeof path, format);

  AUTO_CLOSE int fd = open (path, O_RDONLY | O_CLOEXEC);
  struct buffer contents = { 0 };
  if (fd >= 0 && file_read_all (fd, TEXT_LIMIT, &contents))
    return (char *) contents.data;
  free (contents.data);
  return NULL;
}

long
file_read_number (const char *path, long fallback)
{
  AUTO_FREE char *text = file_read_text ("%s", path);
  char *end = text;
  long number = text != NULL ? strtol (text, &end, 10) : 0;
  return end != text ? number : fallback;
}

char *
file_link_target (const char *path)
{
  char target[PATH_MAX];
  ssize_t length = readlink (path, target, sizeof target);
  return length > 0 ? xstrndup (target, (size_t) length) : NULL;
}

char *
file_name_of (int fd)
{
  char link[32];
  snprintf (link, sizeof link, "/proc/self/fd/%d", fd);
  return file_link_target (link);
}

static bool
write_all (int fd, const void *bytes, size_t size)
{
  for (size_t done = 0; done < size;)
    {
      ssize_t put = TEMP_FAILURE_RETRY (
	  write (fd, (const char *) bytes + done, size - done));
      if (put < 0)
	return false;
      done += (size_t) put;
    }
  return true;
}

/* Write the bytes of FROM between the offsets START and END to TO.  */
static bool
copy_range (int from, uint64_t start, uint64_t end, int to)
{
  off_t offset = (off_t) start;
  while ((uint64_t) offset < end)
    if (sendfile (to, from, &offset,
		  (size_t) MIN (end - (uint64_t) offset, INT_MAX))
	<= 0)
      break;

  /* Some file systems lack sendfile.  This also finds the cause of any
     other failure above.  */
  AUTO_FREE char *chunk = xmalloc (CHUNK_SIZE);
  bool ok = true;
  for (uint64_t at = (uint64_t) offset; ok && at < end; at += CHUNK_SIZE)
    {
      size_t length = (size_t) MIN (end - at, CHUNK_SIZE);
      ok = file_read_at (from, chunk, length, at)
	   && write_all (to, chunk, length);
    }
  return ok;
}

bool
file_copy (int from, uint64_t size, int to)
{
  return copy_range (from, 0, size, to);
}

int
file_from_part (int from, uint64_t offset, uint64_t size)
{
  int fd = file_from_memory ("", 0);
  if (fd < 0 || copy_range (from, offset, offset + size, fd))
    return fd;
  file_close (fd);
  return -1;
}

int
file_from_memory (const void *bytes, size_t size)
{
  int fd = memfd_create (PACKAGE_NAME, MFD_CLOEXEC);
  if (fd < 0 || write_all (fd, bytes, size))
    return fd;
  file_close (fd);
  return -1;
}
