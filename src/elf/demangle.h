/* Turning linkage names into names for people.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_DEMANGLE_H
#define ELF_DEMANGLE_H 1

#include "util/system.h"

/* Return whether NAME starts as the linkage names of C++ and Rust do.  */
extern bool demangle_is_mangled (const char *name);

/* Return NAME demangled as C++ or Rust, with the parameters if WITH_PARAMETERS,
   or a copy if it is neither.  The caller frees it.  */
extern char *demangle (const char *name, bool with_parameters);

/* Return the length of NAME without a version, as in @@GLIBC_2.2.5.  */
extern size_t demangle_unversioned_length (const char *name);

/* Return the length of NAME without a version, and without the suffixes that
   compilers give to clones, such as .cold, .part.0 or .isra.0.  */
extern size_t demangle_base_length (const char *name);

#endif
