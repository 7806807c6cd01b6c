/* Stepping out of code that has no call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/guess.h"

#include "binary/cfi.h"
#include "binary/symbols.h"
#include "unwind/rule.h"

/* How long a function without a symbol is taken to be.  */
#define NAMELESS_REACH 256

#define HINTS_LIMIT 65536

/* What precedes a supposed return address.  */
enum call_kind
{
  CALL_NONE = 1,
  /* Something that may lead anywhere.  */
  CALL_ANYWHERE,
  CALL_DIRECT,
  CALL_DIRECT_TO_CFI
};

struct call
{
  enum call_kind kind;
  struct binary *binary;
  uint64_t target_vaddr;
};

static enum call_kind
examine_call (struct binary *binary, uint64_t return_vaddr,
	      uint64_t *target_vaddr)
{
  unsigned char code[ARCH_CODE_WINDOW];
  enum arch_call call = ARCH_NO_CALL;
  if (binary_code (binary, return_vaddr - sizeof code, code, sizeof code))
    call = binary->arch->call_before (code, return_vaddr, target_vaddr);
  if (call == ARCH_NO_CALL)
    {
      /* A signal handler returns to a trampoline that never called it.  */
      struct rule rule;
      rule_make (binary, return_vaddr - 1, true, false, &rule);
      return rule.is_signal && rule.kind != RULE_ROOT ? CALL_ANYWHERE
						      : CALL_NONE;
    }

  uint64_t into;
  struct fde_range range;
  if (call == ARCH_INDIRECT_CALL || cfi_in_plt (binary, *target_vaddr, &into))
    return CALL_ANYWHERE;
  if (binary_segment (binary, *target_vaddr) == NULL)
    return CALL_NONE;
  return cfi_range (binary, *target_vaddr, &range) ? CALL_DIRECT_TO_CFI
						   : CALL_DIRECT;
}

static struct call
call_before (const struct process *process, const struct arch *arch,
	     uint64_t pc)
{
  const struct mapping *mapping = maps_find (&process->maps, pc - 1);
  struct binary *binary = mapping != NULL ? mapping->binary : NULL;
  uint64_t vaddr;
  if (mapping != NULL && (binary == NULL || binary->kind == BINARY_MISSING))
    return (struct call){ .kind = CALL_ANYWHERE };
  if (binary == NULL || binary->arch != arch
      || !binary_vaddr (binary, pc - 1 - mapping->start_pc + mapping->offset,
			&vaddr))
    return (struct call){ .kind = CALL_NONE };

  uint64_t known = map_get (&binary->calls, vaddr);
  if (known == 0)
    {
      uint64_t target = 0;
      known = examine_call (binary, vaddr + 1, &target);
      known |= target << 3;
      *map_at (&binary->calls, vaddr) = known;
    }
  return (struct call){ (enum call_kind) (known & 7), binary, known >> 3 };
}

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
  struct call call = call_before (process, arch, pc);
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
follow_frame_pointer (const struct process *process, struct state *state)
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
  if (!is_plausible (call_before (process, arch, pc & arch->address_mask)))
    return UNWIND_NO_CFI;

  state->pc = pc;
  state->registers[arch->fp] = outer;
  state->registers[arch->sp] = fp + (uint64_t) 2 * arch->word_size;
  state->valid = 1U << arch->fp | 1U << arch->sp;
  return UNWIND_GO_ON;
}

enum unwind_end
guess_step (const struct process *process, struct binary *binary,
	    uint64_t vaddr, int return_offset, struct state *state,
	    bool *used_frame_pointer)
{
  *used_frame_pointer
      = !((return_offset >= 0 || (!state->is_return && binary != NULL))
	  && leave_frameless (process, binary, vaddr, return_offset, state));
  if (!*used_frame_pointer)
    return UNWIND_GO_ON;

  /* A PLT stub has no frame, so the pointer would be its caller's.  */
  uint64_t into;
  if (binary != NULL && cfi_in_plt (binary, vaddr, &into))
    return UNWIND_NO_CFI;
  return state->stack_size == 0 ? UNWIND_NO_STACK
				: follow_frame_pointer (process, state);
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
  if (!tracker->binaries->access->read (tracker_live_id (tracker, process),
					start_pc, code, (size_t) size))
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
  if (process->hints.count >= HINTS_LIMIT)
    map_clear (&process->hints);

  uint64_t *hint = map_at (&process->hints, state->pc);
  if (*hint == 0)
    *hint = 2 + (uint64_t) examine_live_code (tracker, process, state);
  return (int) *hint - 2;
}
