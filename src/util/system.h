/* The standard headers and the idioms that all modules share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_SYSTEM_H
#define UTIL_SYSTEM_H 1

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libintl.h>
#include <limits.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define _(text) gettext (text)
#define N_(text) text

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])

/* The result of a qsort comparison of two numbers.  */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define SWAP(a, b)             \
 do                            \
  {                            \
   __typeof__ (a) held_ = (a); \
   (a) = (b);                  \
   (b) = held_;                \
  }                            \
 while (0)

#define UNUSED __attribute__ ((unused))

/* Marks a variable, whose address is passed to
   RELEASE when its block is left.  It must have a value by then.  */
#define AUTO(release) __attribute__ ((cleanup (release)))

/* The same for a pointer to free, or a vector or buffer, which starts with
   one.  */
#define AUTO_FREE AUTO (system_free_at)

static inline void
system_free_at (const void *variable)
{
  void *block;
  memcpy (&block, variable, sizeof block);
  free (block);
}

/* Do snprintf with the arguments that follow the parameter FORMAT.  */
#define FORMAT_ARGUMENTS(text, size, format)   \
 do                                            \
  {                                            \
   va_list arguments_;                         \
   va_start (arguments_, format);              \
   vsnprintf (text, size, format, arguments_); \
   va_end (arguments_);                        \
  }                                            \
 while (0)

/* PART in percent of WHOLE, or zero if that, which is read twice, is zero.  */
#define percent_of(part, whole) \
 ((whole) != 0 ? 100 * (double) (part) / (double) (whole) : 0)

#define CACHE_LINE 64

/* Have the CPU fetch what is at ADDRESS, which need not be valid.  gcc takes a function that
   does nothing else for one without effect, and would drop the call.  */
static inline void
prefetch (const void *address)
{
  __builtin_prefetch (address);
  __asm__ volatile("");
}

static inline bool
startswith (const char *text, const char *prefix)
{
  return strncmp (text, prefix, strlen (prefix)) == 0;
}

#endif
