/* Stepping by CFI that needs a register which a probe lacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/recover.h"

#include "cfi/cfi.h"
#include "unwind/callee.h"
#include "unwind/callsite.h"
#include "util/alloc.h"

/* Of the code of one function.  */
#define FUNCTION_LIMIT ((uint64_t) 1 << 20)

/* The most frames that are likely to survive from an earlier call; and those of the C library
   that are outside main.  */
#define STALE_FRAMES 4
#define START_FRAMES 3

/* Return how far above sp FRAME, in the function of RANGE, has its frame pointer; or -1.  */
static int
frame_depth (struct hints *hints, const struct frame *frame,
	     const struct fde_range *range)
{
  struct binary *binary = frame->binary;
  uint64_t vaddr = frame->vaddr + frame->is_return;
  uint64_t depth;
  if (binary->arch->frame_depth == NULL || range->size > FUNCTION_LIMIT)
    return -1;
  if (!hint_get (hints, HINT_FRAME_DEPTH, binary, vaddr, &depth))
    {
      size_t size = (size_t) range->size;
      AUTO_FREE unsigned char *code = xmalloc (size);
      int found = binary_code (binary, range->vaddr, code, size)
		      ? binary->arch->frame_depth (
			  code, size, (size_t) (vaddr - range->vaddr))
		      : -1;
      depth = hint_put (hints, HINT_FRAME_DEPTH, binary, vaddr,
			(uint32_t) found);
    }
  return (int) depth;
}

/* Return what precedes the address that SLOT holds.  */
static struct call
call_in (struct hints *hints, const struct state *state, uint64_t slot)
{
  uint64_t pc;
  return state_read (state, slot, &pc) ? callsite_before (
	     hints, state->arch, pc & state->arch->address_mask)
				       : (struct call){ .kind = CALL_NONE };
}

/* Return the slot that holds the return address of a call to the function of FRAME, which
   starts at VADDR; or zero, unless there is just one.  Others may be left from earlier calls.  */
static uint64_t
search_return_slot (struct hints *hints, const struct frame *frame,
		    uint64_t vaddr, const struct state *state)
{
  uint64_t found = 0;
  for (uint64_t slot = frame->sp;
       slot - state->stack_start < state->stack_size;
       slot += state->arch->word_size)
    {
      struct call call = call_in (hints, state, slot);
      if (call.kind != CALL_DIRECT_TO_CFI || call.binary != frame->binary
	  || call.target_vaddr != vaddr)
	continue;
      if (found != 0)
	return 0;
      found = slot;
    }
  return found;
}

/* Return whether SLOT, which gives FRAME a frame pointer of FP, may be that of an outer call of
   the same function, of RANGE; a pointer or a tail call then led to FRAME.  The outer one has made
   a call, and below that its frame pointer was saved.  */
static bool
may_be_outer (const struct frame *frame, const struct fde_range *range,
	      const struct state *state, uint64_t slot, uint64_t fp)
{
  uint64_t start_pc = frame_pc_of (frame, range->vaddr);
  bool is_saved = false;
  uint64_t word;
  for (uint64_t at = frame->sp; at < slot && state_read (state, at, &word);
       at += state->arch->word_size)
    {
      if (is_saved
	  && (word & state->arch->address_mask) - 1 - start_pc < range->size)
	return true;
      is_saved |= word == fp;
    }
  return false;
}

/* The caller of a leaf is only in the link register.  But GCC puts a function's frame record
   at its sp, and the call that this returns to may tell which function that is.  If not, the
   frames beyond it can still be had.  FRAME is in the function at START_VADDR.  */
static enum unwind_end
leave_leaf (struct hints *hints, const struct frame *frame,
	    uint64_t start_vaddr, const struct rule *rule, struct state *state,
	    enum frame_method *method)
{
  const struct arch *arch = state->arch;
  uint64_t record;
  uint64_t outer;
  if (!rule_cfa (rule, state, &record) || !state_read (state, record, &outer)
      || outer <= record
      || call_in (hints, state, record + arch->word_size).kind == CALL_NONE)
    return UNWIND_NO_REGISTER;

  uint64_t return_pc = 0;
  bool is_only;
  state_read (state, record + arch->word_size, &return_pc);
  state->registers[arch->return_column]
      = callee_find_call (hints, return_pc & arch->address_mask,
			  frame_pc_of (frame, start_vaddr), &is_only);
  if (state->registers[arch->return_column] != 0)
    {
      *method = is_only ? FRAME_BY_SEARCH : FRAME_SOMEWHERE;
      state->registers[arch->fp] = record;
      state->valid |= 1U << arch->return_column | 1U << arch->fp;
      return rule_apply (rule, state);
    }
  *method = FRAME_PAST_GAP;
  state->pc = return_pc;
  state->registers[arch->fp] = outer;
  state->registers[arch->sp] = record + (uint64_t) 2 * arch->word_size;
  state->valid = 1U << arch->fp | 1U << arch->sp;
  return UNWIND_GO_ON;
}

enum unwind_end
recover_step (struct hints *hints, const struct frame *frame,
	      const struct rule *rule, struct state *state,
	      enum frame_method *method)
{
  const struct arch *arch = state->arch;
  struct fde_range range;
  if (!cfi_range (binary_cfi (frame->binary), frame->vaddr, &range))
    return UNWIND_NO_REGISTER;
  if (rule->return_register == arch->return_column && arch->has_link_register
      && !frame->is_return)
    return leave_leaf (hints, frame, range.vaddr, rule, state, method);
  if (rule->return_register != RULE_IN_MEMORY)
    return UNWIND_NO_REGISTER;

  uint64_t distance
      = (uint64_t) ((int64_t) rule->cfa_offset + rule->return_offset);
  int depth = rule->cfa_register == arch->fp
		  ? frame_depth (hints, frame, &range)
		  : -1;
  uint64_t slot = frame->sp + (uint64_t) depth + distance;
  *method = FRAME_BY_CODE;
  if (depth >= 0 && slot - state->stack_start >= state->stack_size)
    return state_miss (state, slot);
  if (depth < 0 || call_in (hints, state, slot).kind == CALL_NONE)
    {
      *method = FRAME_BY_SEARCH;
      slot = search_return_slot (hints, frame, range.vaddr, state);
      if (slot == 0
	  || may_be_outer (frame, &range, state, slot, slot - distance))
	return UNWIND_NO_REGISTER;
    }
  state->registers[rule->cfa_register] = slot - distance;
  state->valid |= 1U << rule->cfa_register;
  return rule_apply (rule, state);
}

/* Return whether CALLER has called the very function of CALLEE.  */
static bool
calls_directly (struct hints *hints, const struct arch *arch,
		const struct frame *caller, const struct frame *callee)
{
  struct fde_range range;
  struct call call = callsite_before (hints, arch, caller->pc);
  return callee->kind == FRAME_FILE && call.kind == CALL_DIRECT_TO_CFI
	 && call.binary == callee->binary
	 && cfi_range (binary_cfi (callee->binary), callee->vaddr, &range)
	 && range.vaddr == call.target_vaddr;
}

/* A return address that a search has found may be left from an earlier call, and its frames may
   lead to a live one all the same.  The true address then lies among them, and the live frame has
   called something else.  Return whether that may be so for the first of the COUNT FRAMES.  */
static bool
may_be_stale (struct hints *hints, const struct state *state,
	      const struct frame *frames, size_t count)
{
  const struct arch *arch = state->arch;
  bool has_rival = false;
  for (size_t i = 1; i < count && i <= STALE_FRAMES; i++)
    {
      for (uint64_t slot = frames[i - 1].sp; !has_rival && slot < frames[i].sp;
	   slot += arch->word_size)
	{
	  uint64_t pc;
	  has_rival = state_read (state, slot, &pc)
		      && (pc & arch->address_mask) != frames[i].pc
		      && call_in (hints, state, slot).kind != CALL_NONE;
	}
      /* The function that starts a thread is called only once.  */
      if (has_rival && i + START_FRAMES < count
	  && !calls_directly (hints, arch, &frames[i], &frames[i - 1]))
	return true;
    }
  return false;
}

size_t
recover_finish (struct hints *hints, const struct state *start,
		struct frame *frames, size_t count, enum unwind_end *end)
{
  struct fde_range range;
  for (size_t i = 1; i < count; i++)
    {
      struct frame *frame = &frames[i];
      bool was_guessed = frame->method == FRAME_BY_SEARCH
			 || frame->method == FRAME_SOMEWHERE
			 || (i == 1 && frame->method == FRAME_PAST_GAP);
      if (was_guessed
	  && (*end != UNWIND_WHOLE
	      || (frame->method == FRAME_BY_SEARCH && frame->sp != frame[-1].sp
		  && may_be_stale (hints, start, frame, count - i))))
	{
	  *end = UNWIND_NO_REGISTER;
	  return i;
	}
      if (frame->method == FRAME_SOMEWHERE && frame->kind == FRAME_FILE
	  && cfi_range (binary_cfi (frame->binary), frame->vaddr, &range))
	{
	  frame->vaddr = range.vaddr;
	  frame->tag = FRAME_NO_TAG;
	  frame->is_return = false;
	}
    }
  return count;
}
