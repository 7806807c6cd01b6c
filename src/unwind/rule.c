/* How to step from one address to its caller.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/rule.h"

#include <dwarf.h>

#include "cfi/cfi.h"
#include "elf/golang.h"
#include "store/debugfile.h"

/* How far past its entry point the dynamic linker, whose start has no CFI,
   makes its last call.  */
#define ENTRY_CODE_SIZE 80

#define LANDING_PAD_SIZE 4

enum register_rule
{
  UNDEFINED,
  SAME_VALUE,
  AT_OFFSET,
  IN_REGISTER,
  IS_CFA,
  OTHER_RULE
};

/* Return where the caller's register NUMBER is.  *DETAIL is the offset of its
   slot from the CFA, or the register that holds it.  */
static enum register_rule
register_rule_of (Dwarf_Frame *frame, unsigned number, int64_t *detail)
{
  Dwarf_Op room[3];
  Dwarf_Op *ops;
  size_t count;
  *detail = 0;
  if (dwarf_frame_register (frame, (int) number, room, &ops, &count) != 0)
    return OTHER_RULE;
  if (count == 0)
    return ops == NULL ? SAME_VALUE : UNDEFINED;
  if (count == 1 && ops[0].atom == DW_OP_regx
      && ops[0].number < ARCH_REGISTERS)
    {
      *detail = (int64_t) ops[0].number;
      return IN_REGISTER;
    }

  if (ops[0].atom != DW_OP_call_frame_cfa || count > 2)
    return OTHER_RULE;
  if (count == 2 && ops[1].atom != DW_OP_plus_uconst)
    return ops[1].atom == DW_OP_stack_value ? IS_CFA : OTHER_RULE;
  if (count == 2)
    *detail = (int64_t) ops[1].number;
  return AT_OFFSET;
}

/* Return the registers that a call may change.  Only assembly has its CFI rely on
   one across a call, and that calls routines which leave it alone.  */
static uint32_t
scratch_registers (const struct arch *arch)
{
  return (uint32_t) (((uint64_t) 1 << arch->register_count) - 1)
	 & ~(arch->callee_saved | 1U << arch->sp | 1U << arch->return_column);
}

/* Fill in RULE's registers.  Return false if it cannot express them.  */
static bool
add_registers (const struct arch *arch, Dwarf_Frame *frame, struct rule *rule)
{
  int64_t detail;
  enum register_rule sp = register_rule_of (frame, arch->sp, &detail);
  bool is_simple = sp == IS_CFA || sp == UNDEFINED || sp == SAME_VALUE;
  rule->kept = scratch_registers (arch);
  for (unsigned number = 0; number < ARCH_REGISTERS; number++)
    if ((arch->callee_saved >> number & 1) != 0)
      {
	/* Some versions of libdw call %rbx undefined if CFI is silent.  */
	enum register_rule where = register_rule_of (frame, number, &detail);
	if (where == SAME_VALUE || where == UNDEFINED)
	  rule->kept |= 1U << number;
	else if (where == AT_OFFSET && detail == (int16_t) detail
		 && rule->saved_count < RULE_SAVED_LIMIT)
	  {
	    rule->saved_registers[rule->saved_count] = (uint8_t) number;
	    rule->saved_offsets[rule->saved_count++] = (int16_t) detail;
	  }
	else
	  is_simple = false;
      }
  return is_simple;
}

/* Fill in the CFA of RULE if it is a register plus a constant, and return true.  Also
   do so if it is in a slot, as in assembly that realigns the stack.  */
static bool
add_cfa (Dwarf_Frame *frame, struct rule *rule)
{
  Dwarf_Op *ops;
  size_t count;
  if (dwarf_frame_cfa (frame, &ops, &count) != 0)
    return false;
  if (count == 3 && ops[0].atom >= DW_OP_breg0 && ops[0].atom <= DW_OP_breg31
      && ops[1].atom == DW_OP_deref && ops[2].atom == DW_OP_plus_uconst)
    {
      rule->is_cfa_in_slot = true;
      rule->cfa_register = ops[0].atom - DW_OP_breg0;
      rule->cfa_slot = (int32_t) ops[0].number;
      rule->cfa_offset = (int32_t) ops[2].number;
    }
  if (count != 1 || ops[0].atom != DW_OP_bregx
      || ops[0].number >= ARCH_REGISTERS
      || (int64_t) ops[0].number2 != (int32_t) ops[0].number2)
    return false;
  rule->cfa_register = (uint8_t) ops[0].number;
  rule->cfa_offset = (int32_t) ops[0].number2;
  return true;
}

static enum rule_kind
from_cfi (const struct arch *arch, Dwarf_Frame *frame, bool for_libdwfl,
	  struct rule *rule)
{
  if (dwarf_frame_info (frame, NULL, NULL, &rule->is_signal)
      != (int) arch->return_column)
    return RULE_STUCK;

  int64_t detail;
  enum register_rule where
      = register_rule_of (frame, arch->return_column, &detail);
  if (where == UNDEFINED)
    return RULE_ROOT;
  bool in_link_register = where == SAME_VALUE && arch->has_link_register;
  rule->return_offset = where == AT_OFFSET ? (int32_t) detail : 0;
  rule->return_register = in_link_register ? (uint8_t) arch->return_column
			  : where == IN_REGISTER ? (uint8_t) detail
						 : RULE_IN_MEMORY;
  rule->is_from_cfi = true;

  bool is_simple = add_registers (arch, frame, rule) && !rule->is_signal
		   && add_cfa (frame, rule)
		   && (in_link_register || where == IN_REGISTER
		       || (where == AT_OFFSET && detail == (int32_t) detail));
  if ((!is_simple || for_libdwfl) && !cfi_frame_is_harmless (frame))
    return RULE_STUCK;
  return is_simple ? RULE_SIMPLE : RULE_COMPLEX;
}

/* Make of ROW the rule that from_cfi would, if that is simple.  */
static bool
from_row (const struct arch *arch, const struct row *row, struct rule *rule)
{
  bool is_on_stack = (row->saved >> arch->return_column & 1) != 0;
  uint32_t saved = row->saved & arch->callee_saved;
  if ((!is_on_stack && !arch->has_link_register)
      || (row->saved >> arch->sp & 1) != 0
      || __builtin_popcount (saved) > RULE_SAVED_LIMIT)
    return false;

  rule->is_from_cfi = true;
  rule->cfa_register = (uint8_t) row->cfa_register;
  rule->cfa_offset = row->cfa_offset;
  rule->return_offset = is_on_stack ? row->offsets[arch->return_column] : 0;
  rule->return_register
      = is_on_stack ? RULE_IN_MEMORY : (uint8_t) arch->return_column;
  rule->kept = (arch->callee_saved & ~saved) | scratch_registers (arch);
  for (; saved != 0; saved &= saved - 1)
    {
      int number = __builtin_ctz (saved);
      rule->saved_registers[rule->saved_count] = (uint8_t) number;
      rule->saved_offsets[rule->saved_count++] = row->offsets[number];
    }
  return true;
}

bool
rule_from_row (const struct arch *arch, const struct row *row,
	       struct rule *rule)
{
  memset (rule, 0, sizeof *rule);
  bool is_simple = from_row (arch, row, rule);
  rule->kind = RULE_SIMPLE;
  rule->is_from_cfi = false;
  return is_simple;
}

/* Return whether the Go function NAME starts the scheduler's stack afresh.  The
   goroutine that it has left may soon run elsewhere, and is no caller.  */
static bool
enters_scheduler (const char *name)
{
  return strcmp (name, "runtime.mcall") == 0
	 || strcmp (name, "runtime.morestack") == 0;
}

/* Go's own table also knows where its stacks start, which its CFI does not.  */
static enum rule_kind
from_go (struct binary *binary, const struct golang_function *function,
	 uint64_t vaddr, bool is_return, struct rule *rule)
{
  const struct arch *arch = binary->arch;
  int32_t size = golang_frame_size (binary_golang (binary), function, vaddr);
  if (function->is_root || (is_return && enters_scheduler (function->name)))
    return RULE_ROOT;
  if (size < 0 || size > INT32_MAX / 2)
    return RULE_STUCK;

  /* The table does not say where in its prologue a function sets the pointer.  */
  rule->has_record = size != 0 && is_return;
  if (function->switches_stack)
    return RULE_OTHER_STACK;

  /* The handler of a signal makes these seem called by the interrupted code.  */
  rule->is_signal
      = !arch->has_link_register
	&& (strcmp (function->name, "runtime.sigpanic") == 0
	    || strcmp (function->name, "runtime.asyncPreempt") == 0);
  rule->kept = size == 0 ? 1U << arch->fp : 0;
  rule->cfa_register = (uint8_t) arch->sp;
  rule->cfa_offset
      = arch->has_link_register ? size : size + (int32_t) arch->word_size;
  rule->return_offset
      = arch->has_link_register ? -size : -(int32_t) arch->word_size;
  rule->return_register = arch->has_link_register && size == 0
			      ? (uint8_t) arch->return_column
			      : RULE_IN_MEMORY;
  return RULE_SIMPLE;
}

static int
scan_for_link (struct binary *binary, uint64_t vaddr)
{
  unsigned char code[ARCH_SCAN_WINDOW];
  const struct segment *segment = binary_segment (binary, vaddr);
  uint64_t into = segment != NULL ? vaddr - segment->vaddr : 0;
  size_t at = into < sizeof code / 2 ? (size_t) into : sizeof code / 2;
  return binary_code (binary, vaddr - at, code, sizeof code)
	     ? binary->arch->link_offset (code, sizeof code, at)
	     : -1;
}

/* makecontext has a coroutine return to the very start of a function, which
   resumes the linked context.  */
static bool
is_context_end (struct binary *binary, uint64_t return_vaddr)
{
  unsigned char code[ARCH_CODE_WINDOW];
  struct fde_range range;
  return binary->arch->ends_context != NULL
	 && cfi_range (binary_cfi (binary), return_vaddr, &range)
	 && range.vaddr == return_vaddr
	 && binary_code (binary, return_vaddr, code, sizeof code)
	 && binary->arch->ends_context (code);
}

static bool
is_signal_trampoline (struct binary *binary, uint64_t vaddr)
{
  /* A sample may fall on either of its two instructions.  */
  const struct arch *arch = binary->arch;
  unsigned char code[ARCH_CODE_WINDOW];
  for (unsigned i = 0; arch->sigreturn_code != NULL && i < 2; i++)
    if (binary_code (binary,
		     vaddr - (i != 0 ? arch->sigreturn_call_offset : 0), code,
		     sizeof code)
	&& memcmp (code, arch->sigreturn_code, sizeof code) == 0)
      return true;
  return false;
}

/* Return whether the code at the entry point runs straight on to VADDR.  */
static bool
is_near_entry (struct binary *binary, uint64_t vaddr)
{
  unsigned char code[ENTRY_CODE_SIZE + ARCH_CODE_WINDOW];
  uint64_t into = vaddr - binary->entry_vaddr;
  if (binary->entry_vaddr == 0 || into >= ENTRY_CODE_SIZE
      || !binary_code (binary, binary->entry_vaddr, code, sizeof code))
    return false;
  for (size_t at = 0; at <= into;)
    {
      struct instruction next
	  = binary->arch->decode (code + at, sizeof code - at, 0);
      if (next.flow == FLOW_JUMP || next.flow == FLOW_RETURN)
	return false;
      at += next.size;
    }
  return true;
}

static enum rule_kind
from_code (struct binary *binary, uint64_t vaddr, bool is_return,
	   struct rule *rule)
{
  const struct arch *arch = binary->arch;
  unsigned char code[ARCH_CODE_WINDOW];
  rule->return_offset = -1;
  if (is_signal_trampoline (binary, vaddr + is_return))
    {
      rule->is_signal = true;
      return RULE_SIGNAL_FRAME;
    }

  if (is_return && is_near_entry (binary, vaddr))
    {
      rule->is_near_entry = true;
      return RULE_ROOT;
    }

  if (is_return && is_context_end (binary, vaddr + 1))
    {
      rule->is_signal = true;
      return RULE_ROOT;
    }

  /* A PLT pushes nothing but for the lazy binder.  Not all linkers say so in CFI.  */
  if (!is_return && cfi_in_plt (binary_cfi (binary), vaddr))
    {
      unsigned char before[ARCH_PLT_WINDOW];
      rule->return_offset = 0;
      if (!arch->has_link_register)
	return RULE_GUESS;
      if (binary_code (binary, vaddr - sizeof before, before, sizeof before))
	rule->cfa_offset = arch->plt_pushed (before);
      rule->cfa_register = (uint8_t) arch->sp;
      rule->return_register = (uint8_t) arch->return_column;
      rule->kept = arch->callee_saved;
      return RULE_SIMPLE;
    }
  if (arch->return_offset != NULL
      && binary_code (binary, vaddr + is_return, code, sizeof code))
    rule->return_offset = arch->return_offset (code);
  if (arch->link_offset != NULL && !is_return)
    rule->return_offset = scan_for_link (binary, vaddr);
  return RULE_GUESS;
}

/* Stripping moves a .debug_frame to the debug file.  That is looked for only once
   there is code that needs it.  */
static void
add_debug_frame (struct binary *binary, uint64_t vaddr)
{
  struct cfi *cfi = binary_cfi (binary);
  struct fde_range range;
  AUTO (elffile_close) struct elffile debug_file = { 0 };
  if (!cfi_range (cfi, vaddr, &range) && !cfi_in_plt (cfi, vaddr)
      && cfi_wants_debug_file (cfi) && debugfile_open (binary, &debug_file))
    cfi_add_debug_file (cfi, binary_fd (binary), &debug_file,
			binary->end_vaddr);
}

static void
from_binary (struct binary *binary, uint64_t vaddr, bool is_return,
	     bool for_libdwfl, struct rule *rule)
{
  struct golang_function function;
  struct row row;
  memset (rule, 0, sizeof *rule);
  if (binary->kind == BINARY_VDSO
      && is_signal_trampoline (binary, vaddr + is_return))
    rule->kind = (uint8_t) from_code (binary, vaddr, is_return, rule);
  else if (golang_find (binary_golang (binary), vaddr, &function))
    rule->kind = (uint8_t) from_go (binary, &function, vaddr, is_return, rule);
  else if (!for_libdwfl && cfi_row (binary_cfi (binary), vaddr, &row)
	   && from_row (binary->arch, &row, rule))
    rule->kind = RULE_SIMPLE;
  else
    {
      add_debug_frame (binary, vaddr);
      AUTO_FREE Dwarf_Frame *frame = cfi_frame (binary_cfi (binary), vaddr);
      rule->kind
	  = (uint8_t) (frame != NULL
			   ? from_cfi (binary->arch, frame, for_libdwfl, rule)
			   : from_code (binary, vaddr, is_return, rule));
    }
}

/* With a link register, the PLT pushes two words for the lazy binder, the upper one the
   return address.  glibc's CFI puts the CFA below them.  */
static bool
omits_plt_frame (const struct arch *arch, const struct rule *rule)
{
  return rule->kind == RULE_SIMPLE && rule->cfa_register == arch->sp
	 && rule->saved_count == 0 && rule->return_register == RULE_IN_MEMORY
	 && rule->return_offset == (int32_t) arch->word_size;
}

/* If RULE, from the CFI of VADDR, is the lazy binder's, make it lead to the caller's sp.  */
static void
add_plt_frame (struct binary *binary, uint64_t vaddr, struct rule *rule)
{
  const struct arch *arch = binary->arch;
  struct fde_range range;
  struct rule next = *rule;

  /* The CFI is silent about the binder's first instruction, a landing pad.  */
  if (rule->return_register != RULE_IN_MEMORY
      && cfi_range (binary_cfi (binary), vaddr, &range) && range.vaddr == vaddr
      && range.size > LANDING_PAD_SIZE)
    from_binary (binary, vaddr + LANDING_PAD_SIZE, false, false, &next);
  if (!omits_plt_frame (arch, &next))
    return;

  int32_t size = 2 * (int32_t) arch->word_size;
  rule->is_from_cfi = false;
  rule->cfa_offset += size;
  rule->return_offset -= size;

  /* Its last instruction comes after it has popped them.  */
  if (rule->cfa_offset == 0)
    rule->return_register = (uint8_t) arch->return_column;
}

void
rule_make (struct binary *binary, uint64_t vaddr, bool is_return,
	   bool for_libdwfl, struct rule *rule)
{
  from_binary (binary, vaddr, is_return, for_libdwfl, rule);
  if (binary->arch->has_link_register && rule->is_from_cfi)
    add_plt_frame (binary, vaddr, rule);
}

struct plain_step
rule_plain_step (const struct arch *arch, const struct rule *rule)
{
  if (rule->kind == RULE_ROOT && !rule->is_signal && !rule->is_near_entry)
    return (struct plain_step){ .kind = STEP_NONE };
  bool is_in_link = arch->has_link_register
		    && rule->return_register == arch->return_column;
  if (rule->kind != RULE_SIMPLE || rule->is_signal
      || (rule->cfa_register != arch->sp && rule->cfa_register != arch->fp)
      || (rule->return_register != RULE_IN_MEMORY && !is_in_link))
    return (struct plain_step){ .kind = STEP_NOT_PLAIN };

  struct plain_step step = {
    rule->cfa_offset,
    rule->return_offset,
    .kind = rule->cfa_register == arch->sp ? STEP_FROM_SP : STEP_FROM_FP,
    .fp_fate = (rule->kept >> arch->fp & 1) != 0 ? FP_KEPT : FP_LOST,
    .is_in_link = is_in_link,
  };
  for (unsigned i = 0; i < rule->saved_count; i++)
    if (rule->saved_registers[i] == arch->fp)
      {
	step.fp_fate = FP_SAVED;
	step.fp_offset = rule->saved_offsets[i];
      }
  return step;
}

enum unwind_end
rule_apply_derived (const struct rule *rule, struct state *state)
{
  if (!rule->is_cfa_in_slot)
    return rule_apply (rule, state);
  if (!state_has (state, rule->cfa_register) || state->sp_is_guess)
    return UNWIND_BAD_FRAME;

  /* The slot holds an earlier sp.  */
  struct rule from_sp = *rule;
  from_sp.cfa_register = (uint8_t) state->arch->sp;
  uint64_t slot = state->registers[rule->cfa_register]
		  + (uint64_t) (int64_t) rule->cfa_slot;
  return state_read (state, slot, &state->registers[from_sp.cfa_register])
	     ? rule_apply (&from_sp, state)
	     : state_miss (state, slot);
}
