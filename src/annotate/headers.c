/* Telling the headers of the system and its compilers from the user's source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/headers.h"

bool
headers_have (const char *path)
{
  static const char *const starts[]
      = { "/usr/local/include/", "/rustc/",	    "/rust/deps/",
	  "/cargo/registry/",	 "/usr/src/rustc-", "/build/rustc-" };

  /* These may lie in a toolchain's own folder, or be reached through .. from its programs.  */
  static const char *const parts[]
      = { "/usr/include/", "/include/c++/", "/lib/gcc/",
	  "/lib64/gcc/",   "/lib/clang/",   "/lib/rustlib/src/" };
  bool is_found = false;
  for (size_t i = 0; path != NULL && i < COUNT_OF (starts); i++)
    is_found |= startswith (path, starts[i]);
  for (size_t i = 0; path != NULL && i < COUNT_OF (parts); i++)
    is_found |= strstr (path, parts[i]) != NULL;
  return is_found;
}
