/* The text of instructions, from Capstone.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/mnemonic.h"

#ifdef HAVE_CAPSTONE_CAPSTONE_H

# include <elf.h>

# include "arch/capstone.h"
# include "arch/x86_decode.h"
# include "util/alloc.h"

struct mnemonics
{
  struct capstone *capstone;
  bool is_x86;
};

struct mnemonics *
mnemonic_begin (unsigned machine, struct failure *why)
{
  struct mnemonics *mnemonics = xmalloc (sizeof *mnemonics);
  mnemonics->capstone = capstone_begin (machine, CAPSTONE_FOR_TEXT);
  mnemonics->is_x86 = machine != EM_AARCH64;
  if (mnemonics->capstone != NULL)
    return mnemonics;
  free (mnemonics);
  failure_set (
      why, 0,
      _ ("cannot load %s, so instructions are shown as bytes; install "
	 "libcapstone%d (Fedora: capstone)"),
      CAPSTONE_FILE, CS_API_MAJOR);
  return NULL;
}

void
mnemonic_end (struct mnemonics *mnemonics)
{
  if (mnemonics != NULL)
    capstone_end (mnemonics->capstone);
  free (mnemonics);
}

bool
mnemonic_text (struct mnemonics *mnemonics,
	       const struct instruction *instruction,
	       const unsigned char *code, const char **name,
	       const char **operands)
{
  bool waits = mnemonics->is_x86 && instruction->size > 1
	       && code[0] == X86_DECODE_WAIT;
  cs_insn *text
      = capstone_decode (mnemonics->capstone, code + waits,
			 instruction->size - waits, instruction->vaddr);
  *name = text != NULL ? text->mnemonic : "";
  *operands = text != NULL ? text->op_str : "";

  /* After fwait, fnstcw is called fstcw.  */
  if (text != NULL && waits && startswith (*name, "fn"))
    {
      text->mnemonic[1] = 'f';
      ++*name;
    }
  return text != NULL;
}

#else

# pragma GCC diagnostic ignored "-Wunused-parameter"

struct mnemonics *
mnemonic_begin (unsigned machine, struct failure *why)
{
  failure_set (why, 0,
	       _ ("this program was built without Capstone, so instructions "
		  "are shown as bytes; install libcapstone-dev (Fedora: "
		  "capstone-devel) and build it again"));
  return NULL;
}

void
mnemonic_end (struct mnemonics *mnemonics)
{
}

bool
mnemonic_text (struct mnemonics *mnemonics,
	       const struct instruction *instruction,
	       const unsigned char *code, const char **name,
	       const char **operands)
{
  *name = *operands = "";
  return false;
}

#endif
