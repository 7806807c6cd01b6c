/* Keeping files within reach, with few descriptors.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/pool.h"

#include <sys/resource.h>

#include "util/alloc.h"
#include "util/file.h"

#define COPY_LIMIT ((uint64_t) 8 << 20)
#define COPIES_LIMIT ((uint64_t) 32 << 20)
#define MADE_LIMIT ((uint64_t) 1 << 30)

struct pool
pool_make (void)
{
  struct rlimit files = { 1024, 1024 };
  getrlimit (RLIMIT_NOFILE, &files);
  rlim_t share = files.rlim_cur / 4 + 1;
  return (struct pool){ .limit = (size_t) MIN (share, POOL_LIMIT) };
}

bool
pool_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino
	 && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec
	 && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

char *
pool_path (const struct pool_file *file)
{
  AUTO_FREE char *path = file_name_of (file->fd);
  if (path == NULL || path[0] != '/')
    return NULL;

  /* The path is in the file's own mount namespace, and may have died.  */
  struct stat by_fd;
  struct stat by_path;
  if (fstat (file->fd, &by_fd) != 0 || stat (path, &by_path) != 0
      || !pool_same_file (&by_fd, &by_path))
    return NULL;
  return xstrdup (path);
}

void
pool_close (struct pool_file *file)
{
  if (file->fd < 0)
    return;
  struct pool *pool = file->pool;
  for (size_t i = pool->open.count; i-- > 0;)
    if (pool->open.items[i] == file)
      {
	pool->open.items[i] = pool->open.items[--pool->open.count];
	break;
      }
  if (file->original_fd >= 0)
    pool->copied_bytes -= (uint64_t) file->status.st_size;
  file_close (file->original_fd);
  file_close (file->fd);
  file->fd = file->original_fd = -1;
  file->is_orphan = false;
}

/* Return how much would be lost by closing FILE.  */
static int
worth (const struct pool *pool, const struct pool_file *file)
{
  if (file->is_made)
    return 3;
  if (file->is_orphan || pool->clock - file->last_use < pool->limit / 8)
    return 2;
  return (file->master ?: file)->is_used ? 1 : 0;
}

static void
close_one (struct pool *pool)
{
  for (;;)
    {
      struct pool_file *victim = pool->open.items[0];
      for (size_t i = 1; i < pool->open.count; i++)
	{
	  struct pool_file *other = pool->open.items[i];
	  int difference = worth (pool, other) - worth (pool, victim);
	  if (difference < 0
	      || (difference == 0 && other->last_use < victim->last_use))
	    victim = other;
	}

      struct stat status;
      if (worth (pool, victim) != 1
	  || (victim->path != NULL && stat (victim->path, &status) == 0
	      && pool_same_file (&status, &victim->status)))
	{
	  pool_close (victim);
	  return;
	}
      victim->is_orphan = true;
    }
}

void
pool_adopt (struct pool_file *file, int fd)
{
  struct pool *pool = file->pool;
  pool_close (file);
  if (pool->open.count >= pool->limit)
    close_one (pool);
  VECTOR_PUSH (&pool->open, file);
  file->fd = fd;
  file->last_use = ++pool->clock;
  fstat (fd, &file->status);

  char *path = pool_path (file);
  if (path != NULL)
    {
      free (file->path);
      file->path = path;
    }
}

void
pool_protect (struct pool_file *file)
{
  struct pool *pool = file->pool;
  uint64_t size = (uint64_t) file->status.st_size;
  if (file->fd < 0 || file->is_made || file->original_fd >= 0
      || size > COPY_LIMIT || pool->copied_bytes + size > COPIES_LIMIT)
    return;

  struct stat after;
  int copy = file_from_part (file->fd, 0, size);
  if (copy >= 0 && fstat (file->fd, &after) == 0
      && pool_same_file (&after, &file->status))
    {
      file->original_fd = file->fd;
      file->fd = copy;
      pool->copied_bytes += size;
    }
  else
    file_close (copy);
}

bool
pool_has_room (const struct pool *pool, uint64_t size)
{
  VECTOR_FOREACH (file, &pool->open)
    if ((*file)->is_made)
      size += (uint64_t) (*file)->status.st_size;
  return size <= MADE_LIMIT;
}
