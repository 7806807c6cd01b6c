/* Preloaded, makes a program take its translations from the folder $CATALOGS.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* glibc has no variable for this, and a relative path in LANGUAGE works only if
   the folder of the installation exists.  */

#define _GNU_SOURCE 1

#include <dlfcn.h>
#include <libintl.h>
#include <stdlib.h>

char *
bindtextdomain (const char *domain, const char *folder)
{
  __typeof__ (bindtextdomain) *real = dlsym (RTLD_NEXT, "bindtextdomain");
  return real (domain, folder != NULL ? getenv ("CATALOGS") : NULL);
}
