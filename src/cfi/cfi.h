/* The call frame information of a file, behind one libdwfl handle.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CFI_CFI_H
#define CFI_CFI_H 1

#include <elfutils/libdwfl.h>

#include "cfi/row.h"
#include "elf/elffile.h"

/* libdwfl is given not the file but an image of its frame sections, at their
   link-time addresses.  So the handle serves every process, holds no
   descriptor, inflates no other DWARF, and survives whatever happens to the
   file.  */
struct cfi;

/* Return the CFI of the ELF file FD, which stays the caller's and whose code
   ends at END_VADDR.  It is empty unless the file is for ARCH, where NULL is
   any that we do not know.  Release it with cfi_end, which accepts NULL.  */
extern struct cfi *cfi_begin (int fd, const struct arch *arch,
			      uint64_t end_vaddr);
extern void cfi_end (struct cfi *cfi);

/* Return whether CFI lacks a .debug_frame, but only the first time.  */
extern bool cfi_wants_debug_file (struct cfi *cfi);

/* Make CFI anew, from what cfi_begin was given and from the .debug_frame of
   DEBUG_FILE, if that has one.  */
extern void cfi_add_debug_file (struct cfi *cfi, int fd,
				const struct elffile *debug_file,
				uint64_t end_vaddr);

/* Fill *RANGE from the FDE that covers VADDR, if there is one.  */
extern bool cfi_range (struct cfi *cfi, uint64_t vaddr,
		       struct fde_range *range);

/* Return whether VADDR is in a PLT section, for which not all linkers write
   CFI.  */
extern bool cfi_in_plt (const struct cfi *cfi, uint64_t vaddr);

/* The rest is only for CFI with an ARCH.  */

/* Fill *ROW for VADDR, if its row is plain.  */
extern bool cfi_row (struct cfi *cfi, uint64_t vaddr, struct row *row);

/* Return the frame state at VADDR, or NULL.  The caller frees it.  */
extern Dwarf_Frame *cfi_frame (struct cfi *cfi, uint64_t vaddr);

/* Return whether libdwfl can be trusted with the expressions of FRAME.  */
extern bool cfi_frame_is_harmless (Dwarf_Frame *frame);

/* Return the handle, or NULL.  Use it only where cfi_frame finds a state.  */
extern Dwfl *cfi_dwfl (struct cfi *cfi);

/* As fde_prefetch, for a VADDR that is soon to be looked up.  */
extern void cfi_prefetch (const struct cfi *cfi, uint64_t vaddr,
			  unsigned stage);

#endif
