/* The rules of a function, from all paths through it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_PATHS_H
#define UNWIND_DERIVE_PATHS_H 1

#include "unwind/derive/blocks.h"
#include "unwind/rule.h"

struct paths_sink
{
  /* Told of the RULE for the SIZE bytes at VADDR.  */
  void (*take) (void *context, uint64_t vaddr, uint64_t size,
		struct rule rule);
  void *context;
};

/* Run BLOCKS from their entry, and give SINK the rules that can be trusted.  Unless
   CODE has a range, the instructions must themselves show that this is an entry.  */
extern void paths_derive (struct code *code, const struct blocks *blocks,
			  struct paths_sink sink);

#endif
