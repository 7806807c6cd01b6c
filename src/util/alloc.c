/* Allocation that never returns NULL.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/alloc.h"

#include <sys/mman.h>

#include "util/log.h"

/* Above this, blocks grow by moving pages rather than by copying.  */
#define OWN_MAPPING_SIZE (4 << 20)
#define SPARE_HEAP_SIZE (32 << 20)

/* Smaller blocks have mostly been used before.  */
#define POPULATE_FLOOR ((size_t) 64 << 10)

void
alloc_prepare (void)
{
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_SIZE);
  mallopt (M_TRIM_THRESHOLD, SPARE_HEAP_SIZE);
}

void *
alloc_populate (void *block, size_t size)
{
#ifdef MADV_POPULATE_WRITE
  if (size >= POPULATE_FLOOR)
    {
      size_t before = (uintptr_t) block % (size_t) sysconf (_SC_PAGESIZE);
      madvise ((char *) block - before, before + size, MADV_POPULATE_WRITE);
    }
#else
  (void) size;
#endif
  return block;
}

void
alloc_failed (void)
{
  log_error (_ (
      "out of memory; raise 'ulimit -v' or the memory limit of this cgroup"));
  exit (log_settings.failure_status);
}

void *
alloc_checked (void *block)
{
  if (block == NULL)
    alloc_failed ();
  return block;
}

void *
xmalloc (size_t size)
{
  return alloc_checked (malloc (size ?: 1));
}

void *
xcalloc (size_t count, size_t size)
{
  return alloc_checked (calloc (count ?: 1, size ?: 1));
}

void *
xrealloc (void *block, size_t size)
{
  return alloc_checked (realloc (block, size ?: 1));
}

char *
xstrdup (const char *text)
{
  return alloc_checked (strdup (text));
}

char *
xstrndup (const char *text, size_t length)
{
  return alloc_checked (strndup (text, length));
}

char *
xasprintf (const char *format, ...)
{
  va_list arguments;
  char *text;
  va_start (arguments, format);
  int length = vasprintf (&text, format, arguments);
  va_end (arguments);
  if (length < 0)
    alloc_failed ();
  return text;
}

void *
alloc_grow (void *items, size_t *capacity, size_t wanted, size_t item_size)
{
  *capacity = MAX (wanted, *capacity < 4 ? 8 : *capacity * 2);
  return alloc_checked (reallocarray (items, *capacity, item_size));
}
