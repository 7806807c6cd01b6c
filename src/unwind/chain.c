/* Going on by the kernel's walk of the frame pointers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* The kernel follows the register through frame records, each of which holds the
   caller's pointer and a return address.  It needs no copy, so it gets past a huge
   frame and onto other stacks.  But it skips a function that makes no record, and
   goes astray at one that uses the register for data.  */

#include "unwind/chain.h"

#include "unwind/callsite.h"
#include "unwind/goroutine.h"
#include "unwind/guess.h"

/* Return the next address of CHAIN, or zero.  */
static uint64_t
peek (const struct chain *chain)
{
  const struct event_sample *sample = chain->sample;
  uint64_t pc = 0;
  if (chain->next < sample->user_chain_count)
    memcpy (&pc, sample->user_chain + 8 * chain->next, sizeof pc);
  return pc & sample->arch->address_mask;
}

/* Move CHAIN past the records of all but the last of the COUNT FRAMES.  Return
   whether the kernel then stood at that one's frame pointer.  */
static bool
join (struct chain *chain, const struct frame *frames, size_t count)
{
  const struct arch *arch = chain->sample->arch;
  bool is_in_step = frames[0].pc == chain->sample->interrupted_pc;
  for (const struct frame *frame = frames; frame + 1 < frames + count; frame++)
    {
      /* Go's record for aarch64 starts just below sp.  */
      const struct frame *caller = frame + 1;
      uint64_t low = frame->sp - arch->word_size;
      if (peek (chain) == caller->pc
	  && (frame->fp == 0 || frame->fp - low < caller->sp - low))
	{
	  chain->next++;
	  is_in_step = true;
	}
      /* With a link register, a signal frame has a record of the kernel's.  */
      else if (arch->has_link_register && !caller->is_return)
	chain->next++;
      else if (frame->fp == 0 || frame->fp != caller->fp)
	is_in_step = false;
    }
  return is_in_step;
}

/* Return whether RULE has the frame pointer saved right below the return address.
   Set *OFFSET to where from the CFA.  */
static bool
saves_record (const struct arch *arch, const struct rule *rule, int *offset)
{
  *offset = rule->return_offset - (int) arch->word_size;
  for (unsigned i = 0; i < rule->saved_count; i++)
    if (rule->saved_registers[i] == arch->fp)
      return rule->return_register == RULE_IN_MEMORY
	     && rule->saved_offsets[i] == *offset;
  return false;
}

/* Return whether the frame pointer leads to the record of FRAME, which has RULE.  */
static bool
owns_record (struct hints *hints, const struct arch *arch,
	     const struct frame *frame, const struct rule *rule)
{
  int offset;
  if (rule->kind == RULE_GUESS)
    return frame->kind == FRAME_JIT && frame->is_return
	   && guess_sets_fp (hints, arch, frame);
  if (rule->kind != RULE_SIMPLE || !rule->is_from_cfi)
    return rule->has_record;
  if (!saves_record (arch, rule, &offset))
    return false;
  if (rule->cfa_register == arch->fp)
    return rule->cfa_offset == -offset;

  /* Compilers for aarch64 go on counting from sp.  */
  return arch->has_link_register && rule->cfa_register == arch->sp
	 && (frame->fp != 0
		 ? frame->fp - frame->sp
		       == (uint64_t) (rule->cfa_offset + (int64_t) offset)
		 : guess_sets_fp (hints, arch, frame));
}

enum unwind_end
chain_step (struct hints *hints, struct chain *chain,
	    const struct frame *frames, size_t count, const struct rule *rule,
	    struct state *state, enum frame_method *method)
{
  const struct arch *arch = state->arch;
  const struct frame *frame = &frames[count - 1];
  if (!chain->is_joined && !join (chain, frames, count))
    return chain->why_needed;
  chain->is_joined = true;

  uint64_t pc = peek (chain);
  struct call call = callsite_before (hints, arch, pc);
  bool was_interrupted = rule->is_signal && rule->has_record && pc != 0;
  if (rule->kind == RULE_STUCK
      || (rule->kind == RULE_GUESS && !guess_is_plausible (call))
      || (call.kind == CALL_NONE && !was_interrupted
	  && !goroutine_ends_at (frame, pc)))
    return chain->why_needed;

  struct state caller
      = { .arch = arch, .pc = pc, .is_return = !was_interrupted };
  *method = FRAME_BY_CHAIN;
  if (!chain->is_owed
      && (owns_record (hints, arch, frame, rule)
	      ? goroutine_rules_out (hints, arch, frame, pc)
	      : !goroutine_find_caller (hints, frames, count, rule, &caller,
					method)))
    return chain->why_needed;
  chain->is_owed = caller.pc != pc;
  chain->next += !chain->is_owed;
  *state = caller;
  return UNWIND_GO_ON;
}
