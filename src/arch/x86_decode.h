/* The lengths and targets of x86 instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_X86_DECODE_H
#define ARCH_X86_DECODE_H 1

#include "arch/arch.h"

#define X86_DECODE_WAIT 0x9b

/* The DECODE of struct arch, for x86-64 if IS_64 and else for i386.  */
extern struct instruction x86_decode (bool is_64, const unsigned char *code,
				      size_t size, uint64_t vaddr);

#endif
