/* The root folders of processes that do not share ours.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_ROOT_H
#define STORE_ROOT_H 1

#include "store/pool.h"
#include "util/map.h"

/* One view of the file system, such as a container's.  */
struct root
{
  struct roots *table;
  uint64_t key;
  size_t references;
  /* It outlasts the processes, unless the pool needs the room.  */
  struct pool_file folder;
  /* The keys of the binaries whose debug files have been looked for here.  */
  struct map searched;
};

/* Start it with all zeros but POOL, and clear OPEN once all roots are
   released.  */
struct roots
{
  struct pool *pool;
  uint64_t own_key;
  struct map open;
};

/* Return a reference to the root of process PID, or NULL if that is ours or
   is out of reach.  */
extern struct root *root_of (struct roots *roots, uint32_t pid);

/* These accept NULL.  */
extern struct root *root_retain (struct root *root);
extern void root_release (struct root *root);

/* Open the regular file at PATH as a process with ROOT would, or return -1.  No
   link leads out of ROOT.  A NULL ROOT is ours.  */
extern int root_open (const struct root *root, const char *path);

/* Return the path without links that the file FD has in ROOT, or NULL.  The
   caller frees it.  */
extern char *root_path_of (const struct root *root, int fd);

#endif
