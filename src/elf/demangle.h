/* Turning linkage names into names for people.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_DEMANGLE_H
#define ELF_DEMANGLE_H 1

#include "util/system.h"

/* Return whether NAME starts as the linkage names of C++ and Rust do.  */
extern bool demangle_is_mangled (const char *name);

/* The languages whose linkage names a function in C could have too.  */
enum demangle_scheme
{
  /* Any of those that a name itself shows: C++, Rust, D, gcj's Java, Fortran's
     modules and Free Pascal.  */
  DEMANGLE_EVIDENT,
  DEMANGLE_ADA,
  DEMANGLE_OCAML,
  /* Those of its procedures that are in no scope.  */
  DEMANGLE_FLANG
};

/* Return NAME demangled by an evident scheme, with the parameters if
   WITH_PARAMETERS, or a copy if it has none.  The caller frees it, as it does what
   the next three return.  */
extern char *demangle (const char *name, bool with_parameters);

/* The same, without parameters, for a NAME that is known to follow SCHEME.  */
extern char *demangle_as (enum demangle_scheme scheme, const char *name);

/* Return what tells the function with the linkage NAME from others that are SHOWN
   alike: SHOWN with its parameters or its number, or else NAME.  */
extern char *demangle_in_full (const char *name, const char *shown);

/* Return NAME as C++, which those of gcj are as well, or a copy.  */
extern char *demangle_as_cxx (const char *name, bool with_parameters);

/* Return the length of NAME without a version, as in @@GLIBC_2.2.5.  */
extern size_t demangle_unversioned_length (const char *name);

/* Return the length of NAME without a version, and without the suffixes that
   compilers give to clones, such as .cold, .part.0 or .isra.0.  */
extern size_t demangle_base_length (const char *name);

#endif
