/* One frame: its place, its registers, and the stack that was copied.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_STATE_H
#define UNWIND_STATE_H 1

#include "arch/arch.h"
#include "profile/unwind_end.h"

/* How a frame was reached.  */
enum frame_method
{
  FRAME_SAMPLED,
  FRAME_BY_RULE,
  FRAME_BY_LIBDWFL,
  FRAME_BY_POINTER,
  FRAME_BY_CODE,
  FRAME_BY_DERIVED_RULE,
  /* By the kernel's walk of the frame pointers.  */
  FRAME_BY_CHAIN,
  /* By a search for what a probe lacks, which found the call or else only the function.  */
  FRAME_BY_SEARCH,
  FRAME_SOMEWHERE,
  /* By a frame pointer that may have been an outer frame's, so that frames may be
     missing before it.  */
  FRAME_PAST_GAP
};

enum frame_kind
{
  FRAME_FILE,
  /* In code without a file; VADDR is the address in the process.  */
  FRAME_JIT,
  /* In a BINARY that we could not read, or with none, in no known code.  */
  FRAME_UNKNOWN
};

#define FRAME_NO_TAG UINT32_MAX
/* For the collector: a frame that is not to be shown.  */
#define FRAME_LEFT_OUT (FRAME_NO_TAG - 1)

struct frame
{
  struct binary *binary;
  /* For a return address, one less: the call instruction is what counts.  */
  uint64_t vaddr;
  uint64_t pc;
  /* Zero if not known.  */
  uint64_t sp;
  uint64_t fp;
  /* What unwind_tag last gave this address, or FRAME_NO_TAG.  */
  uint32_t tag;
  uint8_t kind;
  uint8_t method;
  /* Whether PC is a return address, and whether VADDR was left equal to it
     all the same, as for a signal trampoline.  */
  bool is_return;
  bool is_trampoline;
};

/* Return where VADDR of the binary of FRAME, a FRAME_FILE, is in memory.  */
static inline uint64_t
frame_pc_of (const struct frame *frame, uint64_t vaddr)
{
  return frame->pc - frame->is_return - frame->vaddr + vaddr;
}

struct state
{
  const struct arch *arch;
  uint64_t pc;
  /* Whether PC follows a call, rather than being the next instruction.  */
  bool is_return;
  /* Whether sp is only a lower bound, as after following a frame pointer on
     a CPU that keeps frame records anywhere in the frame.  */
  bool sp_is_guess;
  /* Whether it started from a probe, which has only pc and sp.  */
  bool is_probed;
  /* A bit for each of REGISTERS that is known.  */
  uint32_t valid;
  uint64_t registers[ARCH_REGISTERS];

  const unsigned char *stack;
  uint64_t stack_start;
  size_t stack_size;
  bool stack_is_full;
};

static inline bool
state_has (const struct state *state, unsigned number)
{
  return (state->valid >> number & 1) != 0;
}

/* Read the word at ADDRESS, if it was copied.  */
static inline bool
state_read (const struct state *state, uint64_t address, uint64_t *value)
{
  uint64_t offset = address - state->stack_start;
  if (offset > state->stack_size
      || state->stack_size - offset < state->arch->word_size)
    return false;
  uint64_t wide;
  uint32_t narrow;
  if (state->arch->word_size == 8)
    memcpy (&wide, state->stack + offset, sizeof wide);
  else
    wide
	= *(uint32_t *) memcpy (&narrow, state->stack + offset, sizeof narrow);
  *value = wide;
  return true;
}

/* Return why the word at ADDRESS could not be read.  */
static inline enum unwind_end
state_miss (const struct state *state, uint64_t address)
{
  /* Further away than this is another stack, or no stack at all.  */
  const uint64_t reach = 64 << 20;
  return state->stack_is_full && address - state->stack_start < reach
	     ? UNWIND_STACK_CUT
	     : UNWIND_NO_STACK;
}

#endif
