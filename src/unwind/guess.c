/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/guess.h"

#include "cfi/cfi.h"
#include "store/symbols.h"
#include "unwind/callsite.h"
#include "unwind/derive/survey.h"
#include "util/hash.h"

/* How long a function without a symbol is taken to be.  */
#define NAMELESS_REACH 256

/* How far back a prologue is looked for.  */
#define PROLOGUE_REACH 32768

/* So many equal bytes are padding or a header, between two functions.  Fewer may
   be an operand.  */
#define FILLER_SIZE 12

bool
guess_is_plausible (struct call call)
{
  return call.kind == CALL_ANYWHERE || call.kind == CALL_DIRECT;
}

/* Return whether CALL calls the very function that holds VADDR in BINARY.  */
static bool
calls_us (struct call call, struct binary *binary, uint64_t vaddr)
{
  if (call.kind != CALL_DIRECT || call.binary != binary
      || call.target_vaddr > vaddr)
    return false;
  const struct symbol *symbol = symbols_find (binary, vaddr);
  return symbol != NULL ? symbol->vaddr == call.target_vaddr
			: vaddr - call.target_vaddr < NAMELESS_REACH;
}

/* Step out of a function that has made no frame, if that is what we are in.  */
static bool
leave_frameless (struct hints *hints, struct binary *binary, uint64_t vaddr,
		 int return_offset, struct state *state)
{
  const struct arch *arch = state->arch;
  uint64_t sp = state->registers[arch->sp];
  uint64_t pc
      = state->registers[arch->has_link_register ? arch->return_column : 0];
  if (!arch->has_link_register)
    {
      sp += return_offset > 0 ? (unsigned) return_offset : 0;
      if (!state_read (state, sp, &pc))
	return false;
      sp += arch->word_size;
    }
  else if (!state_has (state, arch->return_column))
    return false;
  else if (return_offset > 0 && return_offset != ARCH_SOME_BYTES)
    sp += (unsigned) return_offset;

  pc &= arch->address_mask;
  struct call call = callsite_before (hints, arch, pc);
  if (return_offset >= 0
	  ? !guess_is_plausible (call)
		&& !(call.kind == CALL_DIRECT_TO_CFI && binary != NULL
		     && cfi_in_plt (binary_cfi (binary), vaddr))
	  : !calls_us (call, binary, vaddr))
    return false;

  /* The link register stays the same in a function that has saved it.  */
  uint64_t saved;
  if (arch->has_link_register && return_offset < 0
      && state_read (state, state->registers[arch->fp] + arch->word_size,
		     &saved)
      && (saved & arch->address_mask) == pc)
    return false;

  state->pc = pc;
  state->registers[arch->sp] = sp;
  state->valid &= arch->callee_saved | 1U << arch->sp;
  return true;
}

static bool
prologue_sets_fp (struct binary *binary, uint64_t vaddr, bool is_return)
{
  unsigned char code[PROLOGUE_REACH];
  struct fde_range range;
  if (!cfi_range (binary_cfi (binary), vaddr, &range)
      && !symbols_range (binary, vaddr, &range))
    return false;
  uint64_t size = vaddr + is_return - range.vaddr;
  size_t shown = size < sizeof code ? (size_t) size : sizeof code;
  return binary_code (binary, range.vaddr, code, shown)
	 && binary->arch->has_set_fp (code, shown, is_return || shown < size);
}

static bool
live_code_sets_fp (struct hints *hints, const struct arch *arch,
		   const struct frame *frame)
{
  unsigned char code[PROLOGUE_REACH];
  const struct mapping *mapping
      = maps_find (&hints->process->maps, frame->pc - frame->is_return);
  uint64_t into = mapping != NULL ? frame->pc - mapping->start_pc : 0;
  size_t size = into < sizeof code ? (size_t) into : sizeof code;
  if (size == 0 || !hint_read (hints, frame->pc - size, code, size))
    return false;

  size_t start = size - 1;
  for (size_t run = 1; start > 0 && run < FILLER_SIZE; start--)
    run = code[start - 1] == code[start] ? run + 1 : 1;
  return arch->has_set_fp (code + start, size - start, frame->is_return);
}

bool
guess_sets_fp (struct hints *hints, const struct arch *arch,
	       const struct frame *frame)
{
  uint64_t address = 2 * frame->vaddr + frame->is_return;
  uint64_t sets;
  if (hint_get (hints, HINT_SETS_FP, frame->binary, address, &sets))
    return sets;
  sets = frame->binary != NULL
	     ? prologue_sets_fp (frame->binary, frame->vaddr, frame->is_return)
	     : live_code_sets_fp (hints, arch, frame);
  return hint_put (hints, HINT_SETS_FP, frame->binary, address, sets);
}

/* Had the function made no frame, its return address would be nearer than the one
   that the pointer leads to.  */
static bool
may_return_elsewhere (struct hints *hints, const struct state *state,
		      uint64_t return_pc)
{
  const struct arch *arch = state->arch;
  return (arch->has_link_register && !state->is_return
	  && (state->registers[arch->return_column] & arch->address_mask)
		 != return_pc)
	 || callsite_is_on_stack (hints, state, state->registers[arch->fp]);
}

/* A function that keeps no frame pointer leaves an outer one's in the register,
   and following that skips the frames between.  Return whether there is evidence
   that the pointer of STATE, which leads to RETURN_PC, is FRAME's own.  */
static bool
owns_frame_pointer (struct hints *hints, const struct frame *frame,
		    const struct state *state, uint64_t return_pc)
{
  enum hint_kind kind
      = state->is_return ? HINT_FRAME_AT_RETURN : HINT_FRAME_AT_PC;
  uint64_t is_own;
  bool was_examined
      = hint_get (hints, kind, frame->binary, frame->vaddr, &is_own);
  if (is_own)
    return true;

  /* One stack settles it for a call site; code that is sampled may also have been
     jumped to.  But what looks like a return address may be left from an earlier
     call, and then only the prologue can tell.  */
  bool is_plain = !may_return_elsewhere (hints, state, return_pc);
  if (is_plain ? !state->is_return : was_examined)
    return is_plain;
  is_own = is_plain || guess_sets_fp (hints, state->arch, frame);
  return hint_put (hints, kind, frame->binary, frame->vaddr, is_own);
}

static enum unwind_end
follow_frame_pointer (struct hints *hints, const struct frame *frame,
		      struct state *state, enum frame_method *method)
{
  const struct arch *arch = state->arch;
  uint64_t fp = state->registers[arch->fp];
  uint64_t outer;
  uint64_t pc;
  if (!state_has (state, arch->fp) || fp < state->registers[arch->sp]
      || fp % arch->word_size != 0)
    return UNWIND_NO_CFI;
  if (!state_read (state, fp, &outer)
      || !state_read (state, fp + arch->word_size, &pc))
    return state_miss (state, fp) == UNWIND_STACK_CUT ? UNWIND_STACK_CUT
						      : UNWIND_NO_CFI;
  pc &= arch->address_mask;
  /* A function with CFI may have jumped to JIT code, as Julia's dispatch does.  */
  struct call call = callsite_before (hints, arch, pc);
  if (!guess_is_plausible (call)
      && !(call.kind == CALL_DIRECT_TO_CFI && frame->kind == FRAME_JIT
	   && guess_sets_fp (hints, arch, frame)))
    return UNWIND_NO_CFI;

  *method = owns_frame_pointer (hints, frame, state, pc) ? FRAME_BY_POINTER
							 : FRAME_PAST_GAP;
  state->pc = pc;
  state->registers[arch->fp] = outer;
  state->registers[arch->sp] = fp + (uint64_t) 2 * arch->word_size;
  state->valid = 1U << arch->fp | 1U << arch->sp;
  return UNWIND_GO_ON;
}

enum unwind_end
guess_step (struct hints *hints, const struct frame *frame, int return_offset,
	    struct state *state, enum frame_method *method)
{
  struct binary *binary = frame->binary;
  *method = FRAME_BY_CODE;
  if ((return_offset >= 0 || (!state->is_return && binary != NULL))
      && leave_frameless (hints, binary, frame->vaddr, return_offset, state))
    return UNWIND_GO_ON;

  /* A PLT stub has no frame, so the pointer would be its caller's.  */
  if (binary != NULL && cfi_in_plt (binary_cfi (binary), frame->vaddr))
    return UNWIND_NO_CFI;
  return state->stack_size == 0
	     ? UNWIND_NO_STACK
	     : follow_frame_pointer (hints, frame, state, method);
}

/* Return whether CALL may have led to FRAME, which has the derived RULE.  A call to
   another function has left an old return address, unless that one jumps here.  */
static bool
may_have_called (struct hints *hints, struct call call,
		 const struct frame *frame, const struct rule *rule)
{
  bool is_ours = call.binary == frame->binary;
  if (call.kind == CALL_NONE || call.kind == CALL_ANYWHERE
      || (is_ours && (uint32_t) call.target_vaddr == rule->entry_vaddr))
    return call.kind != CALL_NONE;

  /* What leads to one place in a function leads to all.  */
  uint64_t function = hash_bytes (&rule->entry_vaddr, sizeof rule->entry_vaddr,
				  frame->binary->key + call.target_vaddr);
  uint64_t place = hash_bytes (&frame->vaddr, sizeof frame->vaddr, function);
  uint64_t leads;
  if (hint_get (hints, HINT_LEADS_TO, call.binary, function, &leads)
      || hint_get (hints, HINT_LEADS_TO, call.binary, place, &leads))
    return leads;
  AUTO (code_clear) struct code code = { .binary = call.binary };
  leads = survey_may_lead (&code, call.target_vaddr,
			   is_ours ? frame->vaddr : UINT64_MAX);
  return hint_put (hints, HINT_LEADS_TO, call.binary, leads ? function : place,
		   leads);
}

enum unwind_end
guess_step_by_rule (struct hints *hints, const struct frame *frame,
		    const struct rule *rule, struct state *state,
		    enum frame_method *method)
{
  struct state caller = *state;
  enum unwind_end end = rule_apply_derived (rule, &caller);
  if (end == UNWIND_STACK_CUT || end == UNWIND_NO_STACK)
    return end;
  if (end != UNWIND_GO_ON
      || !may_have_called (
	  hints,
	  callsite_before (hints, state->arch,
			   caller.pc & state->arch->address_mask),
	  frame, rule))
    return guess_step (hints, frame, -1, state, method);
  *method = FRAME_BY_DERIVED_RULE;
  *state = caller;
  return UNWIND_GO_ON;
}

enum unwind_end
guess_step_by_table (struct hints *hints, const struct frame *frame,
		     const struct rule *rule, struct state *state,
		     enum frame_method *method)
{
  struct state caller = *state;
  enum unwind_end end = rule_apply (rule, &caller);
  if (end == UNWIND_STACK_CUT)
    return end;
  if (end != UNWIND_GO_ON
      || callsite_before (hints, state->arch,
			  caller.pc & state->arch->address_mask)
		 .kind
	     == CALL_NONE)
    return guess_step (hints, frame, guess_return_offset (hints, state), state,
		       method);
  *state = caller;
  return UNWIND_GO_ON;
}

static int
live_return_offset (struct hints *hints, const struct state *state)
{
  const struct arch *arch = state->arch;
  const struct mapping *mapping = maps_find (&hints->process->maps, state->pc);
  unsigned char code[ARCH_SCAN_WINDOW];
  uint64_t start_pc = state->pc;
  uint64_t size = ARCH_CODE_WINDOW;
  if (arch->link_offset != NULL && mapping != NULL)
    {
      start_pc
	  = state->pc - MIN (state->pc - mapping->start_pc, sizeof code / 2);
      size = MIN (mapping->end_pc - start_pc, sizeof code);
    }
  if (!hint_read (hints, start_pc, code, (size_t) size))
    return -1;
  return arch->link_offset != NULL ? arch->link_offset (
	     code, (size_t) size, (size_t) (state->pc - start_pc))
				   : arch->return_offset (code);
}

int
guess_return_offset (struct hints *hints, const struct state *state)
{
  const struct arch *arch = state->arch;
  if (arch->return_offset == NULL
      && (arch->link_offset == NULL || state->is_return))
    return -1;

  uint64_t offset;
  if (!hint_get (hints, HINT_RETURN_OFFSET, NULL, state->pc, &offset))
    offset = hint_put (hints, HINT_RETURN_OFFSET, NULL, state->pc,
		       (uint32_t) live_return_offset (hints, state));
  return (int) offset;
}
