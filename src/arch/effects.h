/* Reading the effects of instructions, with Capstone.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ARCH_EFFECTS_H
#define ARCH_EFFECTS_H 1

#include "arch/effect.h"

/* Return a reader for ARCH, which has 64 bits, or NULL if Capstone is missing.
   Release it with effects_end, which accepts NULL.  */
extern struct capstone *effects_begin (const struct arch *arch);
extern void effects_end (struct capstone *capstone);

/* Return the effect of INSTRUCTION, whose bytes are CODE.  One that is newer than
   Capstone is taken to have none: those work on vectors.  */
extern struct effect effects_of (struct capstone *capstone,
				 const struct arch *arch,
				 const struct instruction *instruction,
				 const unsigned char *code);

#endif
