/* Keeping the files of binaries within reach, with few descriptors.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_POOL_H
#define STORE_POOL_H 1

#include "store/binary.h"

/* The most files that are held open.  */
#define POOL_LIMIT 512

/* A file may vanish with its process, so it is held open from the moment it
   is mapped.  When there are too many, those go first that have no samples
   or that a path still leads to.  */
struct pool
{
  VECTOR (struct binary *) open;
  size_t limit;
  uint64_t clock;
  uint64_t copied_bytes;
};

/* Make FD the descriptor of BINARY, which takes it over.  */
extern void pool_adopt (struct binary *binary, int fd);
extern void pool_close (struct binary *binary);

/* Guard BINARY against being overwritten in place, as by cp: copy it to
   memory if it is small and is not one of the system's files.  */
extern void pool_protect (struct binary *binary);

/* Return a borrowed descriptor of the file that BINARY was read from, whatever
   it holds by now, or -1 if that is not open.  */
extern int pool_original (const struct binary *binary);

/* Return a descriptor for the build that BINARY is, or -1 if that is gone.
   It is borrowed, and valid until another binary is opened.  */
extern int binary_fd (struct binary *binary);

#endif
