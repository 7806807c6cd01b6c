/* The .exe file that goes with a gmon file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/exe.h"

#include "util/file.h"
#include "util/log.h"

/* A sparse file could make us fill the disk.  */
#define COPY_FLOOR ((off_t) 1 << 30)

bool
gmon_exe_is_needed (const struct folder *folder, const char *name,
		    const struct binary *binary)
{
  struct stat status;
  if (fstatat (folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
    return true;
  if (!S_ISLNK (status.st_mode))
    return false;
  AUTO_CLOSE int fd = file_open_regular (folder->fd, name, 0, &status);
  bool is_right = fd >= 0 && status.st_size != 0 && binary_is_in (binary, fd);
  return !is_right;
}

bool
gmon_exe_prepare (struct atomic_file *file, const struct folder *folder,
		  const char *name, struct binary *binary,
		  const char *live_path, struct failure *why)
{
  /* Some file systems have no links.  */
  if (live_path != NULL
      && (atomic_file_link (file, folder, name, live_path, why)
	  || (why->error != EPERM && why->error != EOPNOTSUPP)))
    return file->temporary.text[0] != '\0';

  int fd = binary != NULL ? binary_fd (binary) : -1;
  if (fd < 0
      || (binary->file.status.st_size > COPY_FLOOR
	  && binary->file.status.st_size / 16
		 > binary->file.status.st_blocks * 512))
    {
      log_warning (_ ("no %s: that build is gone or too large to copy; keep a "
		      "copy of it for gprof"),
		   name);
      return true;
    }

  /* We cannot tell who else could have reached the original.  */
  if (!atomic_file_begin (file, folder, name,
			  binary->kind == BINARY_VDSO ? 0666 : 0600, why))
    return false;
  if (!file_copy (fd, (uint64_t) binary->file.status.st_size,
		  fileno (file->stream)))
    return folder_fail (folder, name, errno, why);
  return atomic_file_finish (file, name, why);
}
