/* Allocation that never returns NULL.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/alloc.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "util/i18n.h"
#include "util/log.h"

/* This holds the tables of most runs.  */
#define HUGE_HEAP_SIZE ((size_t) 24 << 20)
#define HUGE_PAGE_SIZE ((size_t) 2 << 20)

/* Above this, blocks grow by moving pages rather than by copying.  */
#define OWN_MAPPING_SIZE (4 << 20)

void
alloc_prepare (void)
{
#if defined M_MMAP_THRESHOLD && defined MADV_HUGEPAGE

  /* Grow the heap, which costs nothing until it is touched, and keep it.  */
  if (mallopt (M_MMAP_THRESHOLD, HUGE_HEAP_SIZE + HUGE_PAGE_SIZE) != 1)
    return;
  mallopt (M_TRIM_THRESHOLD, 2 * HUGE_HEAP_SIZE);
  char *block = malloc (HUGE_HEAP_SIZE);
  if (block != NULL)
    madvise (block + -(uintptr_t) block % HUGE_PAGE_SIZE,
	     HUGE_HEAP_SIZE - 2 * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
  free (block);
  mallopt (M_MMAP_THRESHOLD, OWN_MAPPING_SIZE);
#endif
}

void
alloc_failed (void)
{
  log_error (_ (
      "out of memory; raise 'ulimit -v' or the memory limit of this cgroup"));
  exit (log_settings.failure_status);
}

static void *
checked (void *block)
{
  if (block == NULL)
    alloc_failed ();
  return block;
}

void *
xmalloc (size_t size)
{
  return checked (malloc (size != 0 ? size : 1));
}

void *
xcalloc (size_t count, size_t size)
{
  return checked (calloc (count != 0 ? count : 1, size != 0 ? size : 1));
}

void *
xrealloc (void *block, size_t size)
{
  return checked (realloc (block, size != 0 ? size : 1));
}

char *
xstrdup (const char *text)
{
  return checked (strdup (text));
}

char *
xstrndup (const char *text, size_t length)
{
  return checked (strndup (text, length));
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
