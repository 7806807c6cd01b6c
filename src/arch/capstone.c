/* Capstone, loaded when it is first needed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/capstone.h"

#include <dlfcn.h>
#include <elf.h>

#include "util/alloc.h"

#ifdef HAVE_CAPSTONE_CAPSTONE_H

/* Linking it would more than double the time that every run takes to start.  */
struct capstone
{
  __typeof__ (cs_disasm_iter) *decode;
  __typeof__ (cs_free) *free;
  __typeof__ (cs_close) *close;
  csh handle;
  cs_insn *instruction;
};

static bool
start (struct capstone *capstone, void *library, unsigned machine,
       enum capstone_use use)
{
  __typeof__ (cs_open) *open = dlsym (library, "cs_open");
  __typeof__ (cs_option) *set_option = dlsym (library, "cs_option");
  __typeof__ (cs_malloc) *allocate = dlsym (library, "cs_malloc");
  capstone->decode = dlsym (library, "cs_disasm_iter");
  capstone->free = dlsym (library, "cs_free");
  capstone->close = dlsym (library, "cs_close");

  cs_arch arch = machine == EM_AARCH64 ? CS_ARCH_ARM64 : CS_ARCH_X86;
  cs_mode mode = machine == EM_X86_64 ? CS_MODE_64
		 : machine == EM_386  ? CS_MODE_32
				      : CS_MODE_LITTLE_ENDIAN;
  if (open == NULL || set_option == NULL || allocate == NULL
      || capstone->decode == NULL || capstone->free == NULL
      || capstone->close == NULL
      || open (arch, mode, &capstone->handle) != CS_ERR_OK)
    return false;
  if (use == CAPSTONE_FOR_OPERANDS)
    set_option (capstone->handle, CS_OPT_DETAIL, CS_OPT_ON);
  else if (arch == CS_ARCH_X86)
    set_option (capstone->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  capstone->instruction = alloc_checked (allocate (capstone->handle));
  return true;
}

struct capstone *
capstone_begin (unsigned machine, enum capstone_use use)
{
  struct capstone *capstone = xcalloc (1, sizeof *capstone);
  void *library = dlopen (CAPSTONE_FILE, RTLD_LAZY);
  if (library != NULL && start (capstone, library, machine, use))
    return capstone;
  free (capstone);
  return NULL;
}

void
capstone_end (struct capstone *capstone)
{
  if (capstone == NULL)
    return;
  capstone->free (capstone->instruction, 1);
  capstone->close (&capstone->handle);
  free (capstone);
}

cs_insn *
capstone_decode (struct capstone *capstone, const unsigned char *code,
		 size_t size, uint64_t vaddr)
{
  /* With bytes left over, it has taken the instruction for another.  */
  return capstone->decode (capstone->handle, &code, &size, &vaddr,
			   capstone->instruction)
		 && size == 0
	     ? capstone->instruction
	     : NULL;
}

#endif
