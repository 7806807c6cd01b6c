/* Capstone, loaded when it is first needed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_CAPSTONE_H
#define ARCH_CAPSTONE_H 1

#ifdef HAVE_CAPSTONE_CAPSTONE_H

/* Version 6 has the older names for aarch64 only with this.  */
# define CAPSTONE_AARCH64_COMPAT_HEADER 1
# include <capstone/capstone.h>

# include "util/system.h"

# define CAPSTONE_QUOTE(text) # text
# define CAPSTONE_FILE_OF(major) "libcapstone.so." CAPSTONE_QUOTE (major)
# define CAPSTONE_FILE CAPSTONE_FILE_OF (CS_API_MAJOR)

enum capstone_use
{
  /* On x86 that is in AT&T syntax.  */
  CAPSTONE_FOR_TEXT,
  /* The destination comes first.  */
  CAPSTONE_FOR_OPERANDS
};

/* Return a decoder for MACHINE, which arch_find knows, or NULL if CAPSTONE_FILE
   cannot be loaded.  Release it with capstone_end, which accepts NULL.  */
extern struct capstone *capstone_begin (unsigned machine,
					enum capstone_use use);
extern void capstone_end (struct capstone *capstone);

/* Return the instruction at VADDR, or NULL if Capstone does not take the SIZE
   bytes of CODE for one.  It lasts until the next call.  */
extern cs_insn *capstone_decode (struct capstone *capstone,
				 const unsigned char *code, size_t size,
				 uint64_t vaddr);

#endif
#endif
