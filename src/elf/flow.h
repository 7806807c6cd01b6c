/* Telling from its jumps how far a function without a size goes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_FLOW_H
#define ELF_FLOW_H 1

#include "elf/elffile.h"

/* A stretch of code, and what is known of each of its bytes.  */
struct flow
{
  const struct arch *arch;
  uint64_t vaddr;
  size_t size;
  unsigned char *code;
  unsigned char *marks;
};

/* Start on the SIZE bytes at VADDR in FILE, and return whether they can be read
   and decoded.  Either way release *FLOW with flow_end.  */
extern bool flow_begin (struct flow *flow, const struct elffile *file,
			uint64_t vaddr, size_t size);
extern void flow_end (struct flow *flow);

/* Note that a symbol is at VADDR, and follow the code from there.  */
extern void flow_add_symbol (struct flow *flow, uint64_t vaddr);

/* Once all symbols are added, return where the function at VADDR ends, which is
   by LIMIT_VADDR.  It takes in only what it runs into or branches to: what is
   called, or reached by a jump alone, may be another function, and so may a
   symbol that follows a call, a system call, a trap or padding.  */
extern uint64_t flow_function_end (const struct flow *flow, uint64_t vaddr,
				   uint64_t limit_vaddr);

#endif
