/* Telling from its jumps how far a function without a size goes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/flow.h"

#include "elf/loaded.h"
#include "util/vector.h"

#define MARK_INSTRUCTION 1
#define MARK_SYMBOL 2
/* What leads to an instruction from elsewhere.  */
#define MARK_CALL 4
#define MARK_JUMP 8
#define MARK_BRANCH 16
#define MARK_OPERAND 32

/* A longer gap may hide a function.  */
#define PADDING_LIMIT 64

bool
flow_begin (struct flow *flow, const struct elffile *file, uint64_t vaddr,
	    size_t size)
{
  *flow = (struct flow){ .arch = file->arch, .vaddr = vaddr, .size = size };
  if (file->arch != NULL && (flow->code = loaded_read (file, vaddr, size)))
    flow->marks = xcalloc (size, 1);
  return flow->marks != NULL;
}

void
flow_end (struct flow *flow)
{
  free (flow->code);
  free (flow->marks);
}

static struct instruction
decode (const struct flow *flow, size_t at)
{
  return flow->arch->decode (flow->code + at, flow->size - at,
			     flow->vaddr + at);
}

static unsigned char
target_mark (const struct instruction *instruction)
{
  if (instruction->flow != FLOW_CALL)
    return instruction->flow == FLOW_JUMP ? MARK_JUMP : MARK_BRANCH;
  /* Code for i386 calls the next instruction to learn its own address.  */
  return instruction->target_vaddr != instruction->vaddr + instruction->size
	     ? MARK_CALL
	     : MARK_BRANCH;
}

void
flow_add_symbol (struct flow *flow, uint64_t vaddr)
{
  if (vaddr - flow->vaddr >= flow->size)
    return;
  flow->marks[vaddr - flow->vaddr] |= MARK_SYMBOL;
  AUTO_FREE VECTOR (size_t) waiting = { 0 };
  VECTOR_PUSH (&waiting, (size_t) (vaddr - flow->vaddr));
  while (waiting.count != 0)
    for (size_t at = waiting.items[--waiting.count];
	 at < flow->size && (flow->marks[at] & MARK_INSTRUCTION) == 0;)
      {
	struct instruction instruction = decode (flow, at);
	uint64_t target = instruction.target_vaddr - flow->vaddr;
	flow->marks[at] |= MARK_INSTRUCTION;
	if (instruction.is_direct && target < flow->size)
	  {
	    flow->marks[target] |= target_mark (&instruction);
	    VECTOR_PUSH (&waiting, (size_t) target);
	  }
	else if (instruction.has_operand && target < flow->size)
	  flow->marks[target] |= MARK_OPERAND;
	at = arch_falls_through (&instruction) ? at + instruction.size
					       : flow->size;
      }
}

/* How far the instructions of a function so far lead.  */
struct reach
{
  /* By running on, by a conditional branch, and by a jump.  */
  size_t next;
  size_t by_branch;
  size_t by_jump;
  /* Whether the way to NEXT is through a call, of a function or of the system,
     that need not return; and whether it ends in padding.  */
  bool may_stop;
  bool is_padded;
};

/* Return whether the function is sure to run on into its next instruction, which
   has MARKS.  Padding comes before the head of a loop, as before a function.  */
static bool
runs_into (const struct reach *reach, unsigned marks)
{
  bool may_be_entry = (marks & (MARK_SYMBOL | MARK_OPERAND)) != 0;
  if (reach->may_stop)
    return !may_be_entry && !reach->is_padded;
  return !may_be_entry || !reach->is_padded || (marks & MARK_BRANCH) != 0;
}

/* Return whether the instruction AT, with MARKS, belongs to that function.  The
   last case is a loop that is entered by a jump to its test.  */
static bool
is_within (const struct reach *reach, size_t at, unsigned marks)
{
  bool is_unexplained
      = (marks & (MARK_SYMBOL | MARK_JUMP | MARK_BRANCH)) == MARK_SYMBOL;
  return (marks & MARK_CALL) == 0
	 && ((at == reach->next && runs_into (reach, marks))
	     || (at <= reach->by_branch && !is_unexplained)
	     || (at < reach->by_jump && (marks & MARK_BRANCH) != 0));
}

static bool
is_more_padding (const struct flow *flow, const struct reach *reach, size_t at)
{
  return at == reach->next && flow->marks[at] == MARK_INSTRUCTION
	 && decode (flow, at).is_nop;
}

uint64_t
flow_function_end (const struct flow *flow, uint64_t vaddr,
		   uint64_t limit_vaddr)
{
  size_t start = (size_t) (vaddr - flow->vaddr);
  size_t limit = (size_t) MIN (limit_vaddr - flow->vaddr, flow->size);
  size_t end = start;
  struct reach reach = { 0 };
  for (size_t at = start; at < limit && at - end < PADDING_LIMIT;)
    if ((flow->marks[at] & MARK_INSTRUCTION) == 0)
      at++;
    else if (at != start && !is_within (&reach, at, flow->marks[at])
	     && !is_more_padding (flow, &reach, at))
      break;
    else
      {
	struct instruction instruction = decode (flow, at);
	uint64_t target = instruction.target_vaddr - flow->vaddr;
	size_t *farthest = instruction.flow == FLOW_BRANCH ? &reach.by_branch
							   : &reach.by_jump;
	if (instruction.is_direct && instruction.flow != FLOW_CALL
	    && target < limit)
	  *farthest = MAX (*farthest, (size_t) target);
	reach.is_padded = instruction.is_nop && at != start;
	if (!instruction.is_nop)
	  reach.may_stop = instruction.is_system_call
			   || (instruction.flow == FLOW_CALL
			       && target_mark (&instruction) == MARK_CALL);
	end = at += instruction.size;
	reach.next = arch_falls_through (&instruction) ? at : 0;
      }
  return flow->vaddr + MIN (end, limit);
}
