/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/guess.h"

#include "cfi/cfi.h"
#include "elf/symbols.h"
#include "unwind/callsite.h"
#include "unwind/framepointer.h"
#include "unwind/hint.h"

/* How long a function without a symbol is taken to be.  */
#define NAMELESS_REACH 256

/* Return whether CALL can have led straight to code that has no CFI.  If it
   leads to code that has, then what we found belongs to an outer frame.  */
static bool
is_plausible (struct call call)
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
leave_frameless (const struct process *process, struct binary *binary,
		 uint64_t vaddr, int return_offset, struct state *state)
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
  uint64_t into;
  struct call call = callsite_before (process, arch, pc);
  if (return_offset >= 0
	  ? !is_plausible (call)
		&& !(call.kind == CALL_DIRECT_TO_CFI && binary != NULL
		     && cfi_in_plt (binary, vaddr, &into))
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

static enum unwind_end
follow_frame_pointer (const struct guess_site *site, struct state *state,
		      enum frame_method *method)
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
  if (!is_plausible (callsite_before (site->process, arch, pc)))
    return UNWIND_NO_CFI;

  *method = framepointer_is_own (site->tracker, site->process, site->binary,
				 site->vaddr, state, pc)
		? FRAME_BY_POINTER
		: FRAME_PAST_GAP;
  state->pc = pc;
  state->registers[arch->fp] = outer;
  state->registers[arch->sp] = fp + (uint64_t) 2 * arch->word_size;
  state->valid = 1U << arch->fp | 1U << arch->sp;
  return UNWIND_GO_ON;
}

enum unwind_end
guess_step (const struct guess_site *site, int return_offset,
	    struct state *state, enum frame_method *method)
{
  struct binary *binary = site->binary;
  *method = FRAME_BY_CODE;
  if ((return_offset >= 0 || (!state->is_return && binary != NULL))
      && leave_frameless (site->process, binary, site->vaddr, return_offset,
			  state))
    return UNWIND_GO_ON;

  /* A PLT stub has no frame, so the pointer would be its caller's.  */
  uint64_t into;
  if (binary != NULL && cfi_in_plt (binary, site->vaddr, &into))
    return UNWIND_NO_CFI;
  return state->stack_size == 0 ? UNWIND_NO_STACK
				: follow_frame_pointer (site, state, method);
}

static int
examine_live_code (const struct tracker *tracker, struct process *process,
		   const struct state *state)
{
  const struct arch *arch = state->arch;
  const struct mapping *mapping = maps_find (&process->maps, state->pc);
  unsigned char code[ARCH_SCAN_WINDOW];
  uint64_t start_pc = state->pc;
  uint64_t size = ARCH_CODE_WINDOW;
  if (arch->link_offset != NULL && mapping != NULL)
    {
      start_pc = state->pc - mapping->start_pc < sizeof code / 2
		     ? mapping->start_pc
		     : state->pc - sizeof code / 2;
      size = mapping->end_pc - start_pc < sizeof code
		 ? mapping->end_pc - start_pc
		 : sizeof code;
    }
  if (!hint_read (tracker, process, start_pc, code, (size_t) size))
    return -1;
  return arch->link_offset != NULL ? arch->link_offset (
	     code, (size_t) size, (size_t) (state->pc - start_pc))
				   : arch->return_offset (code);
}

int
guess_return_offset (const struct tracker *tracker, struct process *process,
		     const struct state *state)
{
  const struct arch *arch = state->arch;
  if (arch->return_offset == NULL
      && (arch->link_offset == NULL || state->is_return))
    return -1;

  uint64_t *hint = hint_at (process, HINT_RETURN_OFFSET, state->pc);
  if (*hint == 0)
    *hint = 2 + (uint64_t) examine_live_code (tracker, process, state);
  return (int) *hint - 2;
}
