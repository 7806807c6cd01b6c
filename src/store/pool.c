/* Keeping the files of binaries within reach, with few descriptors.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/pool.h"

#include <fcntl.h>
#include <string.h>

#include "store/binaries.h"
#include "util/file.h"

#define COPY_LIMIT ((uint64_t) 8 << 20)
#define COPIES_LIMIT ((uint64_t) 32 << 20)

void
pool_close (struct binary *binary)
{
  if (binary->fd < 0)
    return;
  struct pool *pool = &binary->table->pool;
  for (size_t i = pool->open.count; i-- > 0;)
    if (pool->open.items[i] == binary)
      {
	pool->open.items[i] = pool->open.items[--pool->open.count];
	break;
      }
  if (binary->is_copy && binary->kind == BINARY_FILE)
    {
      pool->copied_bytes -= (uint64_t) binary->status.st_size;
      file_close (binary->original_fd);
    }
  file_close (binary->fd);
  binary->fd = -1;
  binary->is_copy = false;
  binary->is_orphan = false;
}

/* Return how much would be lost by closing BINARY.  */
static int
worth (const struct pool *pool, const struct binary *binary)
{
  if (binary->kind != BINARY_FILE)
    return 3;
  if (binary->is_orphan || pool->clock - binary->last_use < pool->limit / 8)
    return 2;
  return binary->is_used ? 1 : 0;
}

static void
close_one (struct pool *pool)
{
  for (;;)
    {
      struct binary *victim = pool->open.items[0];
      for (size_t i = 1; i < pool->open.count; i++)
	{
	  struct binary *other = pool->open.items[i];
	  int difference = worth (pool, other) - worth (pool, victim);
	  if (difference < 0
	      || (difference == 0 && other->last_use < victim->last_use))
	    victim = other;
	}

      struct stat status;
      if (worth (pool, victim) != 1
	  || (victim->local_path != NULL
	      && stat (victim->local_path, &status) == 0
	      && binary_same_file (&status, &victim->status)))
	{
	  pool_close (victim);
	  return;
	}
      victim->is_orphan = true;
    }
}

void
pool_adopt (struct binary *binary, int fd)
{
  struct pool *pool = &binary->table->pool;
  pool_close (binary);
  if (pool->open.count >= pool->limit)
    close_one (pool);
  VECTOR_PUSH (&pool->open, binary);
  binary->fd = fd;
  binary->last_use = ++pool->clock;
  binary->is_copy = binary->kind != BINARY_FILE;
  fstat (fd, &binary->status);

  char *path = binary_path_of_fd (fd);
  if (path != NULL)
    {
      free (binary->local_path);
      binary->local_path = path;
    }
}

void
pool_protect (struct binary *binary)
{
  struct pool *pool = &binary->table->pool;
  uint64_t size = (uint64_t) binary->status.st_size;
  if (binary->fd < 0 || binary->is_copy || size > COPY_LIMIT
      || pool->copied_bytes + size > COPIES_LIMIT
      || (strncmp (binary->path, "/usr/", 5) == 0
	  && strncmp (binary->path, "/usr/local/", 11) != 0)
      || strncmp (binary->path, "/lib", 4) == 0)
    return;

  struct stat after;
  int copy = file_from_memory ("", 0);
  if (copy >= 0 && file_copy (binary->fd, size, copy)
      && fstat (binary->fd, &after) == 0
      && binary_same_file (&after, &binary->status))
    {
      binary->original_fd = binary->fd;
      binary->fd = copy;
      binary->is_copy = true;
      pool->copied_bytes += size;
    }
  else
    file_close (copy);
}

int
pool_original (const struct binary *binary)
{
  if (binary->kind != BINARY_FILE)
    return -1;
  return binary->is_copy ? binary->original_fd : binary->fd;
}

int
binary_fd (struct binary *binary)
{
  struct stat status;
  if (binary->kind == BINARY_MISSING)
    return -1;
  if (binary->fd >= 0 && !binary->is_copy && fstat (binary->fd, &status) == 0
      && !binary_same_file (&status, &binary->status))
    {
      if (binary_is_in (binary, binary->fd))
	binary->status = status;
      else
	pool_close (binary);
    }

  if (binary->fd < 0 && binary->local_path != NULL)
    {
      int fd = file_open_regular (AT_FDCWD, binary->local_path, 0, &status);
      if (fd >= 0 && binary_is_in (binary, fd))
	pool_adopt (binary, fd);
      else
	file_close (fd);
    }
  return binary->fd;
}
