/* The call frame information of a binary, behind one libdwfl handle.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CFI_CFI_H
#define CFI_CFI_H 1

#include <elfutils/libdwfl.h>

#include "cfi/row.h"
#include "store/binary.h"

/* libdwfl is given not the file but an image of its frame sections, at their
   link-time addresses.  So the handle serves every process, holds no
   descriptor, inflates no other DWARF, and survives whatever happens to the
   file.  Each function loads it if need be.  */
struct cfi;

/* Fill *RANGE from the entry that covers VADDR, if there is one.  */
extern bool cfi_range (struct binary *binary, uint64_t vaddr,
		       struct fde_range *range);

/* Fill *ROW for VADDR, if its row is plain.  BINARY must have an ARCH.  */
extern bool cfi_row (struct binary *binary, uint64_t vaddr, struct row *row);

/* Return the frame state at VADDR, or NULL.  The caller frees it.  */
extern Dwarf_Frame *cfi_frame (struct binary *binary, uint64_t vaddr);

/* Return the handle, or NULL.  Use it only where cfi_frame finds a state.  */
extern Dwfl *cfi_dwfl (struct binary *binary);

/* Return whether VADDR is in a PLT section, and how far into it.  */
extern bool cfi_in_plt (struct binary *binary, uint64_t vaddr, uint64_t *into);

/* Return whether a section of this NAME holds PLT stubs.  */
extern bool cfi_is_plt_name (const char *name);

extern void cfi_end (struct cfi *cfi);

#endif
