/* How to step from one address to its caller.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_RULE_H
#define UNWIND_RULE_H 1

#include "cfi/row.h"
#include "store/binary.h"
#include "unwind/state.h"

#define RULE_SAVED_LIMIT 11
#define RULE_IN_MEMORY UINT8_MAX

enum rule_kind
{
  /* Not worked out yet.  */
  RULE_PENDING,
  /* All is at fixed offsets from one register.  */
  RULE_SIMPLE,
  /* The same, but read from the function's instructions, so that where it leads
     must be checked.  */
  RULE_DERIVED,
  /* It takes libdwfl.  */
  RULE_COMPLEX,
  /* The kernel's signal frame, which the CPU's description gives.  */
  RULE_SIGNAL_FRAME,
  /* The caller is on another stack, to which only the frame pointer leads.  */
  RULE_OTHER_STACK,
  /* The outermost frame.  */
  RULE_ROOT,
  /* There is no CFI.  RETURN_OFFSET, unless negative, is where above sp the
     code suggests that the return address is, or with a link register, that
     the caller's sp is.  */
  RULE_GUESS,
  /* There is no way on.  */
  RULE_STUCK
};

/* It has no padding, so that equal rules can share one copy.  */
struct rule
{
  uint8_t kind;
  /* Whether libdwfl could take this step too.  */
  bool is_from_cfi;
  /* Whether no call led to the frame above: the caller was interrupted or, for a
     root, this is where a coroutine ends.  */
  bool is_signal;
  uint8_t cfa_register;
  int32_t cfa_offset;
  /* The return address is in RETURN_REGISTER or at this offset from the CFA.  */
  int32_t return_offset;
  /* A bit for each register that still has the caller's value.  */
  uint32_t kept;
  uint8_t return_register;
  uint8_t saved_count;
  uint8_t saved_registers[RULE_SAVED_LIMIT + 1];
  int16_t saved_offsets[RULE_SAVED_LIMIT + 1];
  /* Whether it is a root only for lying just past the file's entry point.  */
  bool is_near_entry;
  /* Whether the frame pointer leads to the caller's, and to the return address.  Of a
     rule from CFI this is not told.  */
  bool has_record;
  /* Whether CFA_OFFSET is added not to CFA_REGISTER, but to the word that lies
     CFA_SLOT above it.  A simple rule never says so.  */
  bool is_cfa_in_slot;
  /* For a derived rule: whether a symbol or an FDE gave the function's entry, and the
     low half of its vaddr.  */
  bool is_entry_known;
  uint8_t unused[2];
  int32_t cfa_slot;
  uint32_t entry_vaddr;
};

enum step_kind
{
  STEP_PENDING,
  /* The CFA is at an offset from this register.  */
  STEP_FROM_SP,
  STEP_FROM_FP,
  /* The frame is the outermost.  */
  STEP_NONE,
  STEP_NOT_PLAIN
};

enum fp_fate
{
  FP_KEPT,
  FP_SAVED,
  FP_LOST
};

/* What a rule says of sp, the frame pointer and the return address.  */
struct plain_step
{
  int32_t cfa_offset;
  /* From the CFA.  */
  int32_t return_offset;
  int16_t fp_offset;
  uint8_t kind;
  uint8_t fp_fate : 2;
  bool is_in_link : 1;
};

extern struct plain_step rule_plain_step (const struct arch *arch,
					  const struct rule *rule);

/* Return whether a frame, which IS_LAST of LIMIT or not, must have its rule.  Whether a stack
   of one or two frames is whole is not worth the CFI.  */
static inline bool
rule_is_needed (bool is_last, size_t limit)
{
  return !is_last || limit > 2;
}

/* Fill *RULE for VADDR in BINARY; with IS_RETURN that is one before a return
   address.  With FOR_LIBDWFL, leave all reading of CFI to libdw, and make sure
   that libdwfl can be trusted with it even if it is simple.  */
extern void rule_make (struct binary *binary, uint64_t vaddr, bool is_return,
		       bool for_libdwfl, struct rule *rule);

/* Fill *RULE from ROW, which is of code without a file, if it can be simple.  */
extern bool rule_from_row (const struct arch *arch, const struct row *row,
			   struct rule *rule);

/* Set *CFA by the simple RULE, if STATE has what it takes.  */
static inline bool
rule_cfa (const struct rule *rule, const struct state *state, uint64_t *cfa)
{
  const struct arch *arch = state->arch;
  *cfa = state->registers[rule->cfa_register]
	 + (uint64_t) (int64_t) rule->cfa_offset;
  if (!state->sp_is_guess || rule->cfa_register != arch->sp)
    return state_has (state, rule->cfa_register);

  /* The frame pointer points at where its old value was saved.  */
  for (unsigned i = 0; i < rule->saved_count; i++)
    if (rule->saved_registers[i] == arch->fp)
      {
	*cfa = state->registers[arch->fp]
	       - (uint64_t) (int64_t) rule->saved_offsets[i];
	return state_has (state, arch->fp);
      }
  return false;
}

/* Move STATE to the caller by the simple RULE.  */
static inline enum unwind_end
rule_apply (const struct rule *rule, struct state *state)
{
  uint64_t cfa;
  if (!rule_cfa (rule, state, &cfa))
    return UNWIND_BAD_FRAME;

  uint64_t slot = cfa + (uint64_t) (int64_t) rule->return_offset;
  if (rule->return_register == RULE_IN_MEMORY)
    {
      if (!state_read (state, slot, &state->pc))
	return state_miss (state, slot);
    }
  else if (state_has (state, rule->return_register))
    state->pc = state->registers[rule->return_register];
  else
    return UNWIND_BAD_FRAME;

  uint32_t valid = (state->valid & rule->kept) | 1U << state->arch->sp;
  for (unsigned i = 0; i < rule->saved_count; i++)
    {
      /* In an epilogue the CFI still names slots that have been popped.
	 They lie below what was copied, and the register is right already.  */
      unsigned number = rule->saved_registers[i];
      slot = cfa + (uint64_t) (int64_t) rule->saved_offsets[i];
      if (state_read (state, slot, &state->registers[number])
	  || (slot < state->stack_start && state_has (state, number)))
	valid |= 1U << number;
    }
  state->valid = valid;
  state->registers[state->arch->sp] = cfa;
  return UNWIND_GO_ON;
}

/* The same for a derived RULE.  After a failure STATE is of no use.  */
extern enum unwind_end rule_apply_derived (const struct rule *rule,
					   struct state *state);

#endif
