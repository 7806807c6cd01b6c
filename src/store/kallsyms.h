/* The code of the running kernel, as binaries.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_KALLSYMS_H
#define STORE_KALLSYMS_H 1

#include "store/binaries.h"

/* The kernel, each module, and each kind of generated code such as BPF gets a
   small ELF file that holds just its symbols and build-id.  Their addresses
   are not the real ones, which are secret: the kernel's _text is at a fixed
   address, a module's first function at zero, and generated functions follow
   each other from zero.  */
struct kallsyms;

/* Return the parts that TEXT lists, in the format of /proc/kallsyms, or NULL
   if it hides the addresses.  TEXT is taken over.  Build-ids are read below
   the folder SYSFS, which is borrowed.  Release the result with kallsyms_end,
   which accepts NULL.  */
extern struct kallsyms *kallsyms_begin (struct binaries *binaries, char *text,
					const char *sysfs);
extern void kallsyms_end (struct kallsyms *kallsyms);

/* Return the binary that holds the kernel address PC and set *VADDR, or
   return NULL.  */
extern struct binary *kallsyms_find (struct kallsyms *kallsyms, uint64_t pc,
				     uint64_t *vaddr);

/* Return the address of the function whose name is the LENGTH bytes of NAME, or zero.  */
extern uint64_t kallsyms_lookup (struct kallsyms *kallsyms, const char *name,
				 size_t length);

#endif
