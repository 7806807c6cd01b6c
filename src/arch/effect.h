/* What an instruction does to registers and to the stack.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_EFFECT_H
#define ARCH_EFFECT_H 1

#include "arch/arch.h"

/* Beside the DWARF numbers: a register that holds zero, one that holds anything,
   and one for use within an instruction.  */
#define EFFECT_ZERO ARCH_REGISTERS
#define EFFECT_UNKNOWN (ARCH_REGISTERS + 1)
#define EFFECT_SCRATCH (ARCH_REGISTERS + 2)
#define EFFECT_REGISTERS (ARCH_REGISTERS + 3)

enum operation_kind
{
  /* REG = BASE + INDEX + AMOUNT, and REG = BASE - INDEX + AMOUNT.  */
  OPERATION_ADD,
  OPERATION_SUBTRACT,
  /* Between REG and the word at BASE + AMOUNT.  */
  OPERATION_LOAD,
  OPERATION_STORE
};

struct operation
{
  uint8_t kind;
  uint8_t reg;
  uint8_t base;
  uint8_t index;
  int32_t amount;
};

/* Only moves of whole registers and sums are told apart.  The transfer of control
   is left out, with the return address that it takes.  */
struct effect
{
  /* In this order.  */
  struct operation operations[3];
  uint8_t count;
  /* For a return by a register, that one.  */
  uint8_t jump_register;
  /* For a comparison of sp with a register, a bit for that.  */
  uint32_t compared;
  /* A bit for each register that then gets some other value.  */
  uint32_t clobbered;
};

static inline void
effect_add (struct effect *effect, enum operation_kind kind, unsigned reg,
	    unsigned base, unsigned index, int64_t amount)
{
  effect->operations[effect->count++] = (struct operation){
    (uint8_t) kind, (uint8_t) reg,
    (uint8_t) (amount == (int32_t) amount ? base : EFFECT_UNKNOWN),
    (uint8_t) index, (int32_t) amount
  };
}

/* REG = BASE + AMOUNT.  */
static inline void
effect_move (struct effect *effect, unsigned reg, unsigned base,
	     int64_t amount)
{
  effect_add (effect, OPERATION_ADD, reg, base, EFFECT_ZERO, amount);
}

static inline void
effect_clobber (struct effect *effect, unsigned reg)
{
  effect->clobbered |= reg < ARCH_REGISTERS ? 1U << reg : 0;
}

static inline void
effect_compare (struct effect *effect, unsigned sp, unsigned first,
		unsigned second)
{
  unsigned other = first == sp	  ? second
		   : second == sp ? first
				  : EFFECT_UNKNOWN;
  effect->compared = other < ARCH_REGISTERS ? 1U << other : 0;
}

struct cs_insn;

/* Fill *EFFECT, which is all zeros, from what Capstone made of an instruction.  */
extern void effect_of_x86_64 (const struct cs_insn *text,
			      struct effect *effect);
extern void effect_of_aarch64 (const struct cs_insn *text,
			       struct effect *effect);

#endif
