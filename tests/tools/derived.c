/* Compare the rules derived from instructions with the CFI of the same code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Usage: derived STRIDE FILE COPY
   COPY is FILE without its CFI.  Look at every STRIDEth instruction that has a
   simple rule, and print how many there are, how many get a derived one, and how
   many of those contradict it; and how many are named after another function's
   start.  With VERBOSE set, list those without a rule or with a wrong one.  */

#include <error.h>

#include "cfi/cfi.h"
#include "store/binaries.h"
#include "store/disasm.h"
#include "store/symbols.h"
#include "unwind/derive/derive.h"

static size_t instructions, derived, differing, misgrouped;

/* Return where RULE has the register NUMBER saved, or zero.  */
static int
slot_of (const struct rule *rule, unsigned number)
{
  for (unsigned i = 0; i < rule->saved_count; i++)
    if (rule->saved_registers[i] == number)
      return rule->saved_offsets[i];
  return 0;
}

/* Either may choose another register, and another moment to note a save.  */
static bool
contradicts (const struct rule *ours, const struct rule *truth)
{
  if (ours->kind != RULE_DERIVED)
    return true;
  for (unsigned i = 0; i < ours->saved_count; i++)
    {
      int slot = slot_of (truth, ours->saved_registers[i]);
      if (slot != 0 && slot != ours->saved_offsets[i])
	return true;
    }
  return (!ours->is_cfa_in_slot && ours->cfa_register == truth->cfa_register
	  && ours->cfa_offset != truth->cfa_offset)
	 || (ours->return_register == RULE_IN_MEMORY
	     && truth->return_register == RULE_IN_MEMORY
	     && ours->return_offset != truth->return_offset);
}

static void
compare (struct deriver *deriver, struct binary *file, struct binary *copy,
	 uint64_t vaddr)
{
  struct rule truth;
  struct rule ours = { 0 };
  rule_make (file, vaddr, false, false, &truth);
  if (truth.kind != RULE_SIMPLE || cfi_in_plt (binary_cfi (file), vaddr))
    return;
  derive_count_sample (deriver);
  bool is_derived = derive_rule (deriver, copy, vaddr, &ours);
  bool differs = is_derived && contradicts (&ours, &truth);
  instructions++;
  derived += is_derived;
  differing += differs;
  if ((differs || !is_derived) && getenv ("VERBOSE") != NULL)
    printf ("%s %" PRIx64 ": r%d + %d, not r%d + %d\n",
	    differs ? "wrong" : "none", vaddr, ours.cfa_register,
	    ours.cfa_offset, truth.cfa_register, truth.cfa_offset);
}

static struct binary *
open_binary (struct binaries *binaries, const char *path)
{
  struct failure why;
  binaries->debug_path = "";
  struct binary *binary = binaries_open (binaries, path, &why);
  if (binary == NULL)
    {
      error (0, 0, "%s", why.message);
      exit (EXIT_FAILURE);
    }
  return binary;
}

int
main (int argc, char **argv)
{
  if (argc != 4)
    return 2;
  struct binaries *tables[]
      = { binaries_begin (&access_live), binaries_begin (&access_live) };
  struct binary *file = open_binary (tables[0], argv[2]);
  struct binary *copy = open_binary (tables[1], argv[3]);
  struct deriver deriver = { 0 };
  struct disasm disasm = { 0 };
  size_t stride = strtoul (argv[1], NULL, 10);
  size_t seen = 0;
  for (uint64_t vaddr = file->segments.items[0].vaddr; vaddr < file->end_vaddr;
       vaddr++)
    {
      struct fde_range range;
      struct failure why;
      if (!cfi_range (binary_cfi (file), vaddr, &range)
	  || !disasm_range (&disasm, file, range.vaddr, range.size, &why))
	continue;
      VECTOR_FOREACH (next, &disasm.all)
	if (!next->is_nop && !next->is_trap && seen++ % stride == 0)
	  {
	    AUTO (symbols_name_free) struct symbol_name name;
	    compare (&deriver, file, copy, next->vaddr);
	    symbols_name (copy, next->vaddr, &name);
	    misgrouped += name.symbol == NULL && name.vaddr < range.vaddr;
	  }
      vaddr = range.vaddr + range.size - 1;
    }
  printf ("instructions %zu\nderived %zu\ndiffering %zu\n", instructions,
	  derived, differing);
  printf ("misgrouped %zu\n", misgrouped);
  disasm_clear (&disasm);
  derive_clear (&deriver);
  binaries_end (tables[0]);
  binaries_end (tables[1]);
  return 0;
}
