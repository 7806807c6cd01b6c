/* Keeping files within reach, with few descriptors.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_POOL_H
#define STORE_POOL_H 1

#include "util/vector.h"

/* The most files that are held open.  */
#define POOL_LIMIT 512

/* Start it with POOL_FILE, and at the end close it and free PATH.  */
struct pool_file
{
  struct pool *pool;
  /* It is -1 whenever the pool has needed the room.  */
  int fd;
  /* If FD is a copy in our memory, the file itself; else -1.  */
  int original_fd;
  /* The file as it was when we opened it, and where we last saw it, or
     NULL.  */
  struct stat status;
  char *path;
  /* For the owner to set: whether we made it ourselves, and whether it has been
     sampled or given as input.  */
  bool is_made;
  bool is_used;
  /* For the owner to set: a file that this one serves, and is used with.  */
  const struct pool_file *master;
  /* Whether nothing but FD leads to it any more.  */
  bool is_orphan;
  uint64_t last_use;
};

#define POOL_FILE(owner) \
 ((struct pool_file){ owner, .fd = -1, .original_fd = -1 })

/* A file may vanish with its process, so it is held open from the moment it
   is mapped.  When there are too many, those go first that have no samples
   or that a path still leads to.  */
struct pool
{
  VECTOR (struct pool_file *) open;
  size_t limit;
  uint64_t clock;
  uint64_t copied_bytes;
};

/* Return an empty pool.  Free OPEN when all its files are closed.  */
extern struct pool pool_make (void);

/* Make FD the descriptor of FILE, which takes it over.  */
extern void pool_adopt (struct pool_file *file, int fd);
extern void pool_close (struct pool_file *file);

/* Guard FILE against being overwritten in place, as by cp: copy it to memory if
   it is small.  */
extern void pool_protect (struct pool_file *file);

/* Return whether POOL can afford another file of SIZE bytes that we make in
   memory.  */
extern bool pool_has_room (const struct pool *pool, uint64_t size);

/* Return the path by which we would open FILE now, or NULL if it is closed or
   has none.  The caller frees it.  */
extern char *pool_path (const struct pool_file *file);

/* Return whether A and B describe one file with the same contents.  */
extern bool pool_same_file (const struct stat *a, const struct stat *b);

#endif
