/* The effects of aarch64 instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/capstone.h"
#include "arch/effect.h"

#ifdef HAVE_CAPSTONE_CAPSTONE_H

# define SP 31
# define WORD 8

/* Return the DWARF number of REG if it is a whole register.  */
static unsigned
whole (unsigned reg)
{
  return reg - ARM64_REG_X0 <= 28 ? reg - ARM64_REG_X0
	 : reg == ARM64_REG_X29	  ? 29
	 : reg == ARM64_REG_X30	  ? 30
	 : reg == ARM64_REG_SP	  ? SP
	 : reg == ARM64_REG_XZR	  ? EFFECT_ZERO
				  : EFFECT_UNKNOWN;
}

/* The same for all or half of one.  */
static unsigned
number_of (unsigned reg)
{
  return reg - ARM64_REG_W0 <= 30 ? reg - ARM64_REG_W0 : whole (reg);
}

static int64_t
immediate (const cs_arm64_op *operand)
{
  return (int64_t) ((uint64_t) operand->imm << operand->shift.value % 64);
}

/* Add the operations of a load or store, whose operand AT is the address.  */
static void
add_transfer (struct effect *effect, const cs_insn *text, unsigned at)
{
  const cs_arm64 *arm = &text->detail->arm64;
  const arm64_op_mem *address = &arm->operands[at].mem;
  const cs_arm64_op *after
      = at + 1 < arm->op_count ? &arm->operands[at + 1] : NULL;
  bool is_load = text->id == ARM64_INS_LDR || text->id == ARM64_INS_LDP
		 || text->id == ARM64_INS_LDUR;
  bool is_store = text->id == ARM64_INS_STR || text->id == ARM64_INS_STP
		  || text->id == ARM64_INS_STUR;
  unsigned base = address->index == ARM64_REG_INVALID ? whole (address->base)
						      : EFFECT_UNKNOWN;
  for (unsigned n = 0; n < at; n++)
    {
      /* A pair may load its own base.  */
      unsigned i = whole (arm->operands[0].reg) == base ? at - 1 - n : n;
      unsigned reg = arm->operands[i].reg;
      if (arm->operands[i].type != ARM64_OP_REG)
	continue;
      if ((is_load || is_store) && at <= 2 && whole (reg) != EFFECT_UNKNOWN)
	effect_add (effect, is_load ? OPERATION_LOAD : OPERATION_STORE,
		    whole (reg), base, EFFECT_ZERO,
		    (int64_t) address->disp + (int64_t) i * WORD);
      else if (!startswith (text->mnemonic, "st"))
	effect_clobber (effect, number_of (reg));
    }

  if (after != NULL && after->type == ARM64_OP_REG)
    effect_add (effect, OPERATION_ADD, base, base, whole (after->reg), 0);
  else if (after != NULL || strchr (text->op_str, '!') != NULL)
    effect_move (effect, base, base,
		 after != NULL ? after->imm : address->disp);
}

/* Add the operation of TEXT, if it moves or adds whole registers.  */
static bool
add_arithmetic (struct effect *effect, const cs_insn *text)
{
  const cs_arm64 *arm = &text->detail->arm64;
  const cs_arm64_op *last = &arm->operands[arm->op_count - 1];
  unsigned to = arm->operands[0].reg;
  bool is_sum = text->id == ARM64_INS_ADD;
  bool is_constant = last->type == ARM64_OP_IMM;
  if (!is_constant && (last->type != ARM64_OP_REG || last->shift.value != 0))
    return false;

  /* Capstone 4 shows a constant as the movz that it is made by.  */
  if (text->id == ARM64_INS_MOVZ
      || (text->id == ARM64_INS_MOV && is_constant && last->imm >= 0))
    effect_move (effect, number_of (to), EFFECT_ZERO, immediate (last));
  else if (text->id == ARM64_INS_MOV && !is_constant
	   && whole (to) != EFFECT_UNKNOWN)
    effect_move (effect, whole (to), whole (last->reg), 0);
  else if ((!is_sum && text->id != ARM64_INS_SUB) || arm->op_count != 3
	   || whole (to) == EFFECT_UNKNOWN)
    return false;
  else if (is_constant)
    effect_move (effect, whole (to), whole (arm->operands[1].reg),
		 is_sum ? immediate (last) : -immediate (last));
  else
    effect_add (effect, is_sum ? OPERATION_ADD : OPERATION_SUBTRACT,
		whole (to), whole (arm->operands[1].reg), whole (last->reg),
		0);
  return true;
}

/* Return whether the instruction NAME only reads its first operand.  Capstone 4
   says of several such that they write it.  */
static bool
only_reads (const char *name)
{
  static const char *const starts[]
      = { "cmp", "cmn", "ccm", "tst", "cb", "tbz", "tbnz", "br", "blr" };
  for (size_t i = 0; i < COUNT_OF (starts); i++)
    if (startswith (name, starts[i]))
      return true;
  return false;
}

void
effect_of_aarch64 (const cs_insn *text, struct effect *effect)
{
  const cs_arm64 *arm = &text->detail->arm64;
  bool has_register
      = arm->op_count != 0 && arm->operands[0].type == ARM64_OP_REG;
  if (text->id == ARM64_INS_RET)
    {
      if (has_register)
	effect->jump_register = (uint8_t) whole (arm->operands[0].reg);
      return;
    }
  for (unsigned i = 0; i < arm->op_count; i++)
    if (arm->operands[i].type == ARM64_OP_MEM)
      {
	add_transfer (effect, text, i);
	return;
      }
  if (!has_register || add_arithmetic (effect, text))
    return;
  if (text->id == ARM64_INS_CMP && arm->operands[1].type == ARM64_OP_REG)
    effect_compare (effect, SP, whole (arm->operands[0].reg),
		    whole (arm->operands[1].reg));
  else if (text->id == ARM64_INS_BR)
    effect->jump_register = (uint8_t) whole (arm->operands[0].reg);
  else if (!only_reads (text->mnemonic))
    effect_clobber (effect, number_of (arm->operands[0].reg));
}

#endif
