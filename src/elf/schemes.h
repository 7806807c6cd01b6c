/* Telling the symbols of Ada, OCaml and flang from those of C.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_SCHEMES_H
#define ELF_SCHEMES_H 1

#include "elf/demangle.h"
#include "elf/symtab.h"

/* Return whether only the other symbols can tell the scheme of NAME.  */
extern bool schemes_are_needed (const char *name);

/* Put in SCHEMES the enum demangle_scheme of each symbol of SYMTAB.  */
extern void schemes_detect (const struct symtab *symtab,
			    unsigned char *schemes);

#endif
