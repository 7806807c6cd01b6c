/* Telling whether a file is the inode that a process mapped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/inode.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>

#include "util/clock.h"
#include "util/file.h"
#include "util/map.h"

bool
inode_is_on_device (const struct mapped_file *mapped,
		    const struct stat *status)
{
  return mapped->device
	 == map_pair (major (status->st_dev), minor (status->st_dev));
}

bool
inode_is_mapped (const struct mapped_file *mapped, int fd,
		 const struct stat *status)
{
  if (mapped->path[0] == '[')
    return true;

  /* Of a file on overlayfs we may have been told the device and inode in its
     layer, while stat, with xino, has the layer's number in the high bits.  */
  uint64_t mask
      = inode_is_on_device (mapped, status) ? UINT64_MAX : UINT32_MAX;
  long generation = 0;
  return ((status->st_ino ^ mapped->inode) & mask) == 0
	 && (mapped->generation == 0
	     || ioctl (fd, FS_IOC_GETVERSION, &generation) != 0
	     || generation == 0
	     || (uint32_t) generation == (uint32_t) mapped->generation);
}

bool
inode_is_unchanged (const struct mapped_file *mapped,
		    const struct stat *status, bool by_path)
{
  uint64_t now = clock_ns (CLOCK_REALTIME);
  uint64_t age = clock_ns (CLOCK_MONOTONIC) - mapped->time;
  uint64_t written = clock_ns_of (by_path ? status->st_ctim : status->st_mtim);
  return mapped->path[0] == '[' || mapped->time == 0 || written > now
	 || now - written >= age || age > INT64_MAX;
}

int
inode_try (const struct access *access, const struct mapped_file *mapped,
	   unsigned attempt, struct stat *status)
{
  int fd = access->open (mapped, attempt);
  if (fd >= 0 && fstat (fd, status) == 0
      && inode_is_mapped (mapped, fd, status))
    return fd;
  file_close (fd);
  return -1;
}

int
inode_open (const struct access *access, const struct mapped_file *mapped)
{
  struct stat status;
  int fd = -1;
  for (unsigned attempt = 0; fd < 0 && attempt < ACCESS_ATTEMPTS; attempt++)
    fd = inode_try (access, mapped, attempt, &status);
  return fd;
}
