/* The basic blocks of a function.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_BLOCKS_H
#define UNWIND_DERIVE_BLOCKS_H 1

#include "unwind/derive/code.h"

/* All zeros is empty.  Release it with blocks_clear.  */
struct blocks
{
  uint64_t entry_vaddr;
  /* How far the function is known to go.  */
  uint64_t end_vaddr;
  /* From the vaddr of each instruction to its size; and those that start a block.  */
  struct map instructions;
  struct map leaders;
  /* If there is a jump by register or table: the blocks that nothing else leads
     to.  */
  VECTOR (uint64_t) orphans;
  bool has_indirect_jump;
};

/* Fill BLOCKS with what can be reached from ENTRY_VADDR in CODE, as if all calls
   returned, and with the orphans among that.  */
extern void blocks_find (struct blocks *blocks, struct code *code,
			 uint64_t entry_vaddr);

/* Return whether one of their instructions covers VADDR.  */
extern bool blocks_cover (const struct blocks *blocks, uint64_t vaddr);

extern void blocks_clear (struct blocks *blocks);

#endif
