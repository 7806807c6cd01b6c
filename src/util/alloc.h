/* Allocation that never returns NULL.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_ALLOC_H
#define UTIL_ALLOC_H 1

#include "util/system.h"

/* These end the program when memory runs out, so check any size that was
   read from input before passing it.  The caller frees the result.  */
extern void *xmalloc (size_t size) __attribute__ ((returns_nonnull));
extern void *xcalloc (size_t count, size_t size)
    __attribute__ ((returns_nonnull));
/* For libiberty, whose own would bring a second xmalloc along.  */
extern void *xrealloc (void *block, size_t size)
    __attribute__ ((returns_nonnull));
extern char *xstrdup (const char *text) __attribute__ ((returns_nonnull));
extern char *xstrndup (const char *text, size_t length)
    __attribute__ ((returns_nonnull));
extern char *xasprintf (const char *format, ...)
    __attribute__ ((format (printf, 1, 2), returns_nonnull));

/* Return BLOCK, unless it is NULL because memory ran out.  */
extern void *alloc_checked (void *block) __attribute__ ((returns_nonnull));

/* Move ITEMS to a block with room for at least WANTED, and set *CAPACITY.  */
extern void *alloc_grow (void *items, size_t *capacity, size_t wanted,
			 size_t item_size) __attribute__ ((returns_nonnull));

/* Report that memory ran out, and exit.  */
extern void alloc_failed (void) __attribute__ ((noreturn));

/* Keep freed memory for reuse, since page faults are a large part of what a run
   costs.  Huge pages would cost more: they are cleared whole, and the host of a
   virtual machine has often taken them back.  */
extern void alloc_prepare (void);

/* Announce that all SIZE bytes of BLOCK are about to be written, which spares a
   fault for each page.  Return BLOCK.  */
extern void *alloc_populate (void *block, size_t size);

#endif
