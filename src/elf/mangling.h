/* The schemes of linkage names that libiberty does not know.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_MANGLING_H
#define ELF_MANGLING_H 1

#include "util/system.h"

/* What flang puts before a procedure that is in no scope.  Names in C may start so
   too.  */
#define MANGLING_FLANG_BARE "_QP"

/* Each returns NAME as the source has it, or NULL if it does not follow the scheme.
   The caller frees the result.  */

/* MODULE::PROCEDURE, for gfortran, LLVM's flang and IBM's XL Fortran.  */
extern char *mangling_fortran (const char *name);

/* Module.function, for OCaml 4 and 5.  The compiler's number for the function is
   kept WITH_NUMBER, and if it has no name.  */
extern char *mangling_ocaml (const char *name, bool with_number);

/* package.subprogram, for GNAT, with any other marks left as they are.  */
extern char *mangling_ada_scopes (const char *name);

/* UNIT.CLASS.METHOD, for Free Pascal, which keeps only capitals.  */
extern char *mangling_pascal (const char *name, bool with_parameters);

#endif
