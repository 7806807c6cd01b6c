/* Telling whether a file is the inode that a process mapped.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_INODE_H
#define STORE_INODE_H 1

#include "store/access.h"

extern bool inode_is_on_device (const struct mapped_file *mapped,
				const struct stat *status);

/* Return whether FD, with STATUS, is the inode of MAPPED.  */
extern bool inode_is_mapped (const struct mapped_file *mapped, int fd,
			     const struct stat *status);

/* Return whether the file with STATUS has not been written since MAPPED was made.
   If it was found BY_PATH, it may have been overwritten as by cp -p, which only
   its ctime shows.  */
extern bool inode_is_unchanged (const struct mapped_file *mapped,
				const struct stat *status, bool by_path);

/* Return a descriptor from this ATTEMPT of ACCESS, and fill *STATUS, if that gives the
   inode of MAPPED.  Otherwise return -1.  */
extern int inode_try (const struct access *access,
		      const struct mapped_file *mapped, unsigned attempt,
		      struct stat *status);

/* The same from the first attempt that does.  */
extern int inode_open (const struct access *access,
		       const struct mapped_file *mapped);

#endif
