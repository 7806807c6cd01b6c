/* Allocation that never returns NULL.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_ALLOC_H
#define UTIL_ALLOC_H 1

#include <stddef.h>

/* These end the program when memory runs out, so check any size that was
   read from input before passing it.  The caller frees the result.  */
extern void *xmalloc (size_t size) __attribute__ ((returns_nonnull));
extern void *xcalloc (size_t count, size_t size)
    __attribute__ ((returns_nonnull));
extern void *xrealloc (void *block, size_t size)
    __attribute__ ((returns_nonnull));
extern char *xstrdup (const char *text) __attribute__ ((returns_nonnull));
extern char *xstrndup (const char *text, size_t length)
    __attribute__ ((returns_nonnull));
extern char *xasprintf (const char *format, ...)
    __attribute__ ((format (printf, 1, 2), returns_nonnull));

/* Report that memory ran out, and exit.  */
extern void alloc_failed (void) __attribute__ ((noreturn));

/* Ask for huge pages for the start of the heap.  Page faults and misses of the
   TLB are otherwise a large part of what a run costs.  */
extern void alloc_prepare (void);

#endif
