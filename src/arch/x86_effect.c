/* The effects of x86-64 instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/capstone.h"
#include "arch/effect.h"

#ifdef HAVE_CAPSTONE_CAPSTONE_H

# define AX 0
# define CX 2
# define BP 6
# define SP 7
# define R11 11
# define WORD 8

/* Return the DWARF number of the register that REG is all or part of, or
   EFFECT_UNKNOWN.  */
static unsigned
number_of (unsigned reg)
{
  static const uint16_t parts[][5] = {
    { X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH },
    { X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH },
    { X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH },
    { X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH },
    { X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL },
    { X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL },
    { X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL },
    { X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL },
  };
  static const uint16_t r8[]
      = { X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B };
  for (size_t i = 0; i < COUNT_OF (r8); i++)
    if (reg - r8[i] < 8)
      return 8 + reg - r8[i];
  for (unsigned i = 0; reg != X86_REG_INVALID && i < COUNT_OF (parts); i++)
    for (size_t j = 0; j < COUNT_OF (parts[i]); j++)
      if (parts[i][j] == reg)
	return i;
  return EFFECT_UNKNOWN;
}

/* Return the number of OPERAND if it is a whole register.  */
static unsigned
whole (const cs_x86_op *operand)
{
  return operand->type == X86_OP_REG && operand->size == WORD
	     ? number_of (operand->reg)
	     : EFFECT_UNKNOWN;
}

/* Add an operation of KIND on REG and the address that OPERAND gives.  */
static void
add_address (struct effect *effect, enum operation_kind kind, unsigned reg,
	     const cs_x86 *x86, const cs_x86_op *operand)
{
  const x86_op_mem *address = &operand->mem;
  bool is_plain = address->index == X86_REG_INVALID
		  && address->segment == X86_REG_INVALID
		  && x86->addr_size == WORD;
  effect_add (effect, kind, reg,
	      is_plain ? number_of (address->base) : EFFECT_UNKNOWN,
	      EFFECT_ZERO, address->disp);
}

static void
push (struct effect *effect, unsigned reg)
{
  effect_add (effect, OPERATION_STORE, reg, SP, EFFECT_ZERO, -WORD);
  effect_move (effect, SP, SP, -WORD);
}

static void
pop (struct effect *effect, unsigned reg)
{
  effect_add (effect, OPERATION_LOAD, reg, SP, EFFECT_ZERO, 0);
  if (reg != SP)
    effect_move (effect, SP, SP, WORD);
}

static bool
add_move (struct effect *effect, const cs_x86 *x86)
{
  const cs_x86_op *to = &x86->operands[0];
  const cs_x86_op *from = &x86->operands[1];
  if (to->type == X86_OP_MEM)
    add_address (effect, OPERATION_STORE, whole (from), x86, to);
  else if (from->type == X86_OP_IMM && to->size >= 4 && from->imm >= 0)
    effect_move (effect, number_of (to->reg), EFFECT_ZERO, from->imm);
  else if (to->size != WORD)
    return false;
  else if (from->type == X86_OP_MEM)
    add_address (effect, OPERATION_LOAD, whole (to), x86, from);
  else
    effect_move (effect, whole (to), whole (from), 0);
  return true;
}

/* Add the operations of TEXT, if it has just two operands and is one that moves or
   adds whole registers.  */
static bool
add_binary (struct effect *effect, const cs_insn *text)
{
  const cs_x86 *x86 = &text->detail->x86;
  const cs_x86_op *first = &x86->operands[0];
  const cs_x86_op *second = &x86->operands[1];
  unsigned to = whole (first);
  bool is_sum = text->id == X86_INS_ADD;
  if (text->id == X86_INS_MOV)
    return add_move (effect, x86);
  if (text->id == X86_INS_XOR && second->type == X86_OP_REG
      && second->size >= 4 && first->type == X86_OP_REG
      && first->reg == second->reg)
    {
      effect_move (effect, number_of (first->reg), EFFECT_ZERO, 0);
      return true;
    }
  if (to == EFFECT_UNKNOWN)
    return false;

  if (text->id == X86_INS_LEA)
    add_address (effect, OPERATION_ADD, to, x86, second);
  else if (text->id == X86_INS_XCHG && second->type == X86_OP_REG)
    {
      effect_move (effect, EFFECT_SCRATCH, to, 0);
      effect_move (effect, to, whole (second), 0);
      effect_move (effect, whole (second), EFFECT_SCRATCH, 0);
    }
  else if (!is_sum && text->id != X86_INS_SUB)
    return false;
  else if (second->type == X86_OP_IMM)
    effect_move (effect, to, to,
		 (int64_t) (int32_t) second->imm * (is_sum ? 1 : -1));
  else
    effect_add (effect, is_sum ? OPERATION_ADD : OPERATION_SUBTRACT, to, to,
		whole (second), 0);
  return true;
}

static void
add_clobbers (struct effect *effect, const cs_detail *detail)
{
  for (unsigned i = 0; i < detail->regs_write_count; i++)
    effect_clobber (effect, number_of (detail->regs_write[i]));

  /* Capstone 4 leaves the access open for some, which write their first.  */
  for (unsigned i = 0; i < detail->x86.op_count; i++)
    {
      const cs_x86_op *operand = &detail->x86.operands[i];
      if (operand->type == X86_OP_REG
	  && ((operand->access & CS_AC_WRITE) != 0
	      || (operand->access == 0 && i == 0)))
	effect_clobber (effect, number_of (operand->reg));
    }
}

void
effect_of_x86_64 (const cs_insn *text, struct effect *effect)
{
  const cs_x86 *x86 = &text->detail->x86;
  unsigned first
      = x86->op_count != 0 ? whole (&x86->operands[0]) : EFFECT_UNKNOWN;
  switch (text->id)
    {
    case X86_INS_PUSH:
    case X86_INS_PUSHFQ:
      push (effect, first);
      break;
    case X86_INS_POP:
    case X86_INS_POPFQ:
      pop (effect, first);
      break;
    case X86_INS_ENTER:
      effect_add (effect, OPERATION_STORE, BP, SP, EFFECT_ZERO, -WORD);
      effect_move (effect, BP, SP, -WORD);
      effect_move (effect, SP, BP, -(int64_t) (uint16_t) x86->operands[0].imm);
      break;
    case X86_INS_LEAVE:
      effect_move (effect, SP, BP, 0);
      pop (effect, BP);
      break;
    case X86_INS_CMP:
      effect_compare (effect, SP, first, whole (&x86->operands[1]));
      break;
    case X86_INS_SYSCALL:
      effect->clobbered = 1 << AX | 1 << CX | 1 << R11;
      break;
    case X86_INS_CALL:
    case X86_INS_RET:
    case X86_INS_JMP:
    case X86_INS_TEST:
      break;
    default:
      if (x86->op_count != 2 || !add_binary (effect, text))
	add_clobbers (effect, text->detail);
    }
}

#endif
