/* The parts of a frame that the kernel's copy lacks, though it had room.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/uncopied.h"

#include "unwind/callsite.h"

/* The kernel copies less than this with a sample.  */
#define COPY_LIMIT 65536

/* The largest frame that is searched.  */
#define FRAME_LIMIT 8192

/* Reading such a page of an ordinary stack maps the kernel's shared page of zeros,
   which takes no memory.  Nothing is read outside the frame.  */
void
uncopied_map_pages (const struct hints *hints, const struct rule *rule,
		    const struct state *state)
{
  if ((rule->kind != RULE_SIMPLE && rule->kind != RULE_DERIVED)
      || state->is_probed || state->sp_is_guess
      || !state_has (state, rule->cfa_register))
    return;
  int64_t end
      = rule->is_cfa_in_slot ? (int64_t) rule->cfa_slot + 1 : rule->cfa_offset;
  uint64_t needed
      = state->registers[rule->cfa_register] + end - state->stack_start;
  if (needed <= state->stack_size || needed > COPY_LIMIT)
    return;

  /* The program itself writes the page where a frame ends, as a new thread is about to.  Reading
     takes a lock, for which we may wait so long among many threads that the rings fill.  */
  uint64_t stop = state->stack_start + state->stack_size;
  uint64_t last_page
      = (state->stack_start + needed - 1) & -(uint64_t) getpagesize ();
  const struct access *access = hints->tracker->binaries->access;
  if (stop < last_page && access->touch != NULL)
    access->touch (tracker_live_id (hints->tracker, hints->process), stop,
		   (size_t) (last_page - stop));
}

/* OpenSSL's SHA-2 lets sp slide down its frame, and hands the old sp along in the red
   zone.  That is also where the prologue put it: in the first slot that points up
   the stack, to a return address.  */
bool
uncopied_find_cfa (struct hints *hints, const struct rule *rule,
		   const struct state *state, struct rule *other)
{
  const struct arch *arch = state->arch;
  if (!rule->is_cfa_in_slot || rule->cfa_register != arch->sp
      || rule->cfa_slot >= 0 || rule->return_register != RULE_IN_MEMORY)
    return false;

  uint64_t sp = state->stack_start;
  uint64_t word;
  for (int32_t at = 0; at < FRAME_LIMIT && state_read (state, sp + at, &word);
       at += (int32_t) arch->word_size)
    {
      uint64_t slot = word + rule->cfa_offset + rule->return_offset;
      uint64_t pc;
      if (slot > sp + at && slot - sp < FRAME_LIMIT
	  && state_read (state, slot, &pc)
	  && callsite_before (hints, arch, pc).kind != CALL_NONE)
	{
	  *other = *rule;
	  other->kind = RULE_DERIVED;
	  other->cfa_slot = at;
	  return true;
	}
    }
  return false;
}
