/* The text of instructions, from Capstone.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_MNEMONIC_H
#define ARCH_MNEMONIC_H 1

#include "arch/arch.h"
#include "util/failure.h"

struct mnemonics;

/* Load Capstone for MACHINE, which arch_find knows.  Release the result with
   mnemonic_end, which accepts NULL.  */
extern struct mnemonics *mnemonic_begin (unsigned machine,
					 struct failure *why);
extern void mnemonic_end (struct mnemonics *mnemonics);

/* Set *NAME and *OPERANDS for INSTRUCTION, whose bytes are CODE; x86 is in
   AT&T syntax.  They last until the next call.  Return false if Capstone does
   not know the instruction.  */
extern bool mnemonic_text (struct mnemonics *mnemonics,
			   const struct instruction *instruction,
			   const unsigned char *code, const char **name,
			   const char **operands);

#endif
