/* The basic blocks of a function.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/blocks.h"

#define PADDING_LIMIT 64
#define LONGEST_INSTRUCTION 15

/* A conditional branch that leads further is taken to leave its function.  */
#define BRANCH_REACH 32768
#define HANDLER_REACH 1024

/* Return whether padding and then a prologue lie at VADDR.  */
static bool
is_next_function (struct code *code, uint64_t vaddr)
{
  uint64_t first_vaddr
      = code_skip_padding (code, vaddr, vaddr + PADDING_LIMIT);
  return first_vaddr != vaddr && code_lowers_sp (code, first_vaddr);
}

/* Without a symbol, a function goes as far as its branches.  And the handlers of a
   threaded interpreter follow each other's jumps.  */
static void
note_extent (struct blocks *blocks, const struct code *code,
	     const struct instruction *next)
{
  bool is_indirect = next->flow == FLOW_JUMP && !next->is_direct;
  uint64_t reached_vaddr
      = is_indirect ? next->vaddr + next->size : next->target_vaddr;
  blocks->has_indirect_jump |= is_indirect;
  if (code->range.size == 0 && (is_indirect || next->flow == FLOW_BRANCH)
      && reached_vaddr + 1 - blocks->end_vaddr
	     < (is_indirect ? HANDLER_REACH : BRANCH_REACH))
    blocks->end_vaddr = reached_vaddr + 1;
}

static void
follow (struct blocks *blocks, struct code *code, uint64_t start_vaddr)
{
  AUTO_FREE VECTOR (uint64_t) leaders = { 0 };
  VECTOR_PUSH (&leaders, start_vaddr);
  while (leaders.count != 0)
    for (uint64_t vaddr = leaders.items[--leaders.count], first = vaddr;
	 code->budget-- > 0;)
      {
	uint32_t index = code_index (code, vaddr);
	const struct code_item *item = &code->items.items[index];
	const struct instruction *next = &item->instruction;
	bool is_known = map_get (&blocks->instructions, vaddr) != 0;
	if (vaddr == first || is_known || item->owner != CODE_OPEN)
	  *map_at (&blocks->leaders, vaddr) = true;
	if (is_known || item->owner != CODE_OPEN)
	  break;
	*map_at (&blocks->instructions, vaddr) = next->size;

	vaddr += next->size;
	note_extent (blocks, code, next);
	if (code_jumps (next))
	  VECTOR_PUSH (&leaders, next->target_vaddr);
	if (next->flow != FLOW_ONWARD)
	  first = vaddr;
	if (!arch_falls_through (next)
	    || (next->flow == FLOW_CALL && code->range.size == 0
		&& is_next_function (code, vaddr)))
	  break;
      }
}

void
blocks_find (struct blocks *blocks, struct code *code, uint64_t entry_vaddr)
{
  blocks->entry_vaddr = entry_vaddr;
  blocks->end_vaddr
      = MAX (code->range.vaddr + code->range.size, code->vaddr + 1);
  follow (blocks, code, entry_vaddr);
  for (uint64_t vaddr = entry_vaddr; blocks->has_indirect_jump
				     && vaddr < blocks->end_vaddr
				     && code->budget > 0;)
    {
      uint64_t size = map_get (&blocks->instructions, vaddr);
      struct instruction next = code_decode (code, vaddr);
      /* A landing pad is no padding, but a nop does no harm.  */
      if (size == 0 && !next.is_trap
	  && map_get (&blocks->instructions,
		      code_skip_padding (code, vaddr, vaddr + PADDING_LIMIT))
		 == 0)
	{
	  VECTOR_PUSH (&blocks->orphans, vaddr);
	  follow (blocks, code, vaddr);
	}
      vaddr += next.size;
      code->budget--;
    }
}

bool
blocks_cover (const struct blocks *blocks, uint64_t vaddr)
{
  for (uint64_t back = 0; back < LONGEST_INSTRUCTION; back++)
    if (map_get (&blocks->instructions, vaddr - back) > back)
      return true;
  return false;
}

void
blocks_clear (struct blocks *blocks)
{
  map_clear (&blocks->instructions);
  map_clear (&blocks->leaders);
  free (blocks->orphans.items);
}
