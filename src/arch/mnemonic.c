/* The text of instructions, from Capstone.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/mnemonic.h"

#ifdef HAVE_CAPSTONE_CAPSTONE_H

# include <capstone/capstone.h>
# include <dlfcn.h>
# include <elf.h>

# include "arch/x86_decode.h"
# include "util/alloc.h"

# define QUOTE(text) # text
# define LIBRARY_NAME(major) "libcapstone.so." QUOTE (major)

/* Capstone is loaded only when needed: linking it would more than double the
   time that every run takes to start.  */
struct mnemonics
{
  __typeof__ (cs_disasm_iter) *decode;
  __typeof__ (cs_free) *free;
  __typeof__ (cs_close) *close;
  bool is_x86;
  csh handle;
  cs_insn *text;
};

static bool
start (struct mnemonics *mnemonics, void *library, unsigned machine)
{
  __typeof__ (cs_open) *open = dlsym (library, "cs_open");
  __typeof__ (cs_option) *set_option = dlsym (library, "cs_option");
  __typeof__ (cs_malloc) *allocate = dlsym (library, "cs_malloc");
  mnemonics->decode = dlsym (library, "cs_disasm_iter");
  mnemonics->free = dlsym (library, "cs_free");
  mnemonics->close = dlsym (library, "cs_close");

  /* Version 6 renames the constant for aarch64, but keeps its value.  */
  cs_arch arch = machine == EM_AARCH64 ? (cs_arch) 1 : CS_ARCH_X86;
  cs_mode mode = machine == EM_X86_64 ? CS_MODE_64
		 : machine == EM_386  ? CS_MODE_32
				      : CS_MODE_LITTLE_ENDIAN;
  if (open == NULL || set_option == NULL || allocate == NULL
      || mnemonics->decode == NULL || mnemonics->free == NULL
      || mnemonics->close == NULL
      || open (arch, mode, &mnemonics->handle) != CS_ERR_OK)
    return false;
  mnemonics->is_x86 = arch == CS_ARCH_X86;
  if (mnemonics->is_x86)
    set_option (mnemonics->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  mnemonics->text = alloc_checked (allocate (mnemonics->handle));
  return true;
}

struct mnemonics *
mnemonic_begin (unsigned machine, struct failure *why)
{
  struct mnemonics *mnemonics = xcalloc (1, sizeof *mnemonics);
  void *library = dlopen (LIBRARY_NAME (CS_API_MAJOR), RTLD_LAZY);
  if (library != NULL && start (mnemonics, library, machine))
    return mnemonics;
  free (mnemonics);
  failure_set (
      why, 0,
      _ ("cannot load %s, so instructions are shown as bytes; install "
	 "libcapstone%d (Fedora: capstone)"),
      LIBRARY_NAME (CS_API_MAJOR), CS_API_MAJOR);
  return NULL;
}

void
mnemonic_end (struct mnemonics *mnemonics)
{
  if (mnemonics == NULL)
    return;
  mnemonics->free (mnemonics->text, 1);
  mnemonics->close (&mnemonics->handle);
  free (mnemonics);
}

bool
mnemonic_text (struct mnemonics *mnemonics,
	       const struct instruction *instruction,
	       const unsigned char *code, const char **name,
	       const char **operands)
{
  size_t left = instruction->size;
  uint64_t vaddr = instruction->vaddr;
  *name = mnemonics->text->mnemonic;
  *operands = mnemonics->text->op_str;

  bool waits = mnemonics->is_x86 && left > 1 && code[0] == X86_DECODE_WAIT;
  code += waits;
  left -= waits;

  /* With bytes left over, it has taken the instruction for another.  */
  if (!mnemonics->decode (mnemonics->handle, &code, &left, &vaddr,
			  mnemonics->text)
      || left != 0)
    return false;

  /* After fwait, fnstcw is called fstcw.  */
  if (waits && startswith (*name, "fn"))
    {
      mnemonics->text->mnemonic[1] = 'f';
      ++*name;
    }
  return true;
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
