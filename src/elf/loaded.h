/* The data of an ELF file as the dynamic linker leaves it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_LOADED_H
#define ELF_LOADED_H 1

#include "elf/elffile.h"

/* Fill *HEADER for the section of FILE that has contents at VADDR.  */
extern bool loaded_section (const struct elffile *file, uint64_t vaddr,
			    GElf_Shdr *header);

/* Copy the SIZE bytes at VADDR, which lie in one section of FILE, or return
   NULL.  The caller frees them.  */
extern unsigned char *loaded_read (const struct elffile *file, uint64_t vaddr,
				   uint64_t size);

/* Fill in the pointers among those BYTES, as if FILE ran at the addresses of
   its link.  Some linkers leave zeros there.  */
extern void loaded_relocate (const struct elffile *file, uint64_t vaddr,
			     unsigned char *bytes, size_t size);

#endif
