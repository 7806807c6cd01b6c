/* Preloaded, makes each pprof file take a fifth of a second to open.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define _GNU_SOURCE 1

#include <stdarg.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int
openat (int folder, const char *path, int flags, ...)
{
  va_list rest;
  va_start (rest, flags);
  unsigned mode = va_arg (rest, unsigned);
  va_end (rest);
  if (strstr (path, ".gz") != NULL)
    usleep (200000);
  return (int) syscall (SYS_openat, folder, path, flags, mode);
}

/* What a fortified program calls.  */
int
__openat_2 (int folder, const char *path, int flags)
{
  return openat (folder, path, flags, 0);
}
