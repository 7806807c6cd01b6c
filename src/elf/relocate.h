/* Linking a kernel module, so that it reads like any other binary.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_RELOCATE_H
#define ELF_RELOCATE_H 1

#include "elf/elffile.h"

/* Where the first section of code is put.  */
#define RELOCATE_TEXT_VADDR 0x10000000

/* Return a descriptor of an executable made from FILE, a relocatable 64-bit
   file, or -1.  It has FILE's code, functions and DWARF, and a symbol for each
   function that FILE imports.  A module and its debug file get the same
   addresses.  */
extern int relocate_file (const struct elffile *file);

#endif
