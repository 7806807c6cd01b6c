/* Looking up symbols of any type by name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_EXPORTS_H
#define ELF_EXPORTS_H 1

#include "elf/elffile.h"

/* Return whether FILE seems to export NAME, by its hash alone.  That takes a few small
   reads, however many symbols it has.  */
extern bool exports_may_have (const struct elffile *file, const char *name);

/* Fill each of the COUNT SYMBOLS that is still zero, if the section of FILE with this TYPE
   defines that of the NAMES.  */
extern void exports_find (const struct elffile *file, unsigned type,
			  const char *const *names, GElf_Sym *symbols,
			  size_t count);

#endif
