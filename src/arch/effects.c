/* Reading the effects of instructions, with Capstone.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/effects.h"

#include <elf.h>

#include "arch/capstone.h"

#ifdef HAVE_CAPSTONE_CAPSTONE_H

struct capstone *
effects_begin (const struct arch *arch)
{
  return capstone_begin (arch->machine, CAPSTONE_FOR_OPERANDS);
}

void
effects_end (struct capstone *capstone)
{
  capstone_end (capstone);
}

struct effect
effects_of (struct capstone *capstone, const struct arch *arch,
	    const struct instruction *instruction, const unsigned char *code)
{
  struct effect effect = { .jump_register = (uint8_t) arch->return_column };
  const cs_insn *text
      = instruction->is_nop || instruction->is_direct
	    ? NULL
	    : capstone_decode (capstone, code, instruction->size,
			       instruction->vaddr);
  if (text != NULL && arch->machine == EM_AARCH64)
    effect_of_aarch64 (text, &effect);
  else if (text != NULL)
    effect_of_x86_64 (text, &effect);
  return effect;
}

#else

struct capstone *
effects_begin (const struct arch *arch UNUSED)
{
  return NULL;
}

void
effects_end (struct capstone *capstone UNUSED)
{
}

struct effect
effects_of (struct capstone *capstone UNUSED, const struct arch *arch UNUSED,
	    const struct instruction *instruction UNUSED,
	    const unsigned char *code UNUSED)
{
  return (struct effect){ 0 };
}

#endif
