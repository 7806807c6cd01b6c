/* Reading files that may be anything.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_FILE_H
#define UTIL_FILE_H 1

#include "util/buffer.h"

/* These set errno when they fail.  */

/* Open PATH, relative to DIRECTORY as for openat, for reading, and fill
   *STATUS.  Only a regular file is ever opened, since opening a FIFO can hang
   and opening a device can act on it; the rest give EISDIR or EINVAL.  FLAGS is
   zero or O_NOFOLLOW.  STATUS may be NULL, and so may PATH, for no file.
   Return the descriptor, or -1.  */
extern int file_open_regular (int directory, const char *path, int flags,
			      struct stat *status);

/* The same for the file that HANDLE, opened with O_PATH, stands for.  That takes
   /proc, and a STATUS.  */
extern int file_reopen_regular (int handle, struct stat *status);

/* Read exactly SIZE bytes at OFFSET.  A file that ends sooner gives EIO.  */
extern bool file_read_at (int fd, void *bytes, size_t size, uint64_t offset);

/* Append the rest of FD to CONTENTS, with a NUL after it that its size does
   not count.  More than LIMIT bytes give EFBIG.  */
extern bool file_read_all (int fd, size_t limit, struct buffer *contents);

/* Return the text of a file of /proc or /sys, or NULL.  The caller frees
   it.  */
extern char *file_read_text (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Return the number that such a file starts with, or FALLBACK.  */
extern long file_read_number (const char *path, long fallback);

/* Return what the symbolic link at PATH holds; and what /proc calls the file
   FD, which may be a path in another mount namespace.  The caller frees the
   result, which is NULL after a failure.  */
extern char *file_link_target (const char *path);
extern char *file_name_of (int fd);

/* Write the first SIZE bytes of FROM to TO.  */
extern bool file_copy (int from, uint64_t size, int to);

/* Return a descriptor of a nameless file that holds the SIZE bytes at OFFSET in
   FROM, or -1.  */
extern int file_from_part (int from, uint64_t offset, uint64_t size);

/* Return a descriptor of a nameless file that holds SIZE BYTES, or -1.  */
extern int file_from_memory (const void *bytes, size_t size);

/* Close FD unless it is negative, leaving errno alone.  */
extern void file_close (int fd);

static inline void
file_close_at (const int *fd)
{
  file_close (*fd);
}

/* Marks a variable whose descriptor is closed when its block is left.  */
#define AUTO_CLOSE AUTO (file_close_at)

#endif
