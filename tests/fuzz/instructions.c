/* Fuzz the reading of instructions, with bare code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/image.h"
#include "store/binaries.h"
#include "store/extent.h"
#include "unwind/derive/derive.h"

#define TEXT_VADDR 0x10000
#define LOOKUPS 8

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* Return a file with the SIZE bytes of CODE, which with IS_NAMED are one function.  */
static int
make_file (unsigned machine, bool is_named, const uint8_t *code, size_t size)
{
  struct image image;
  image_begin (&image, machine, 8);
  image.code_offset
      = image_add (&image, ".text",
		   (GElf_Shdr){ .sh_type = SHT_PROGBITS,
				.sh_flags = SHF_ALLOC | SHF_EXECINSTR,
				.sh_addr = TEXT_VADDR,
				.sh_size = size },
		   code);
  Elf64_Sym table[] = { { 0 },
			{ .st_name = 1,
			  .st_info = ELF64_ST_INFO (STB_GLOBAL, STT_FUNC),
			  .st_shndx = 1,
			  .st_value = TEXT_VADDR,
			  .st_size = size } };
  AUTO_FREE struct buffer symbols = { 0 };
  buffer_add (&symbols, table, sizeof table);
  if (is_named)
    image_add_symbols (&image, &symbols, "\0f", sizeof "\0f");
  return image_finish_file (&image, TEXT_VADDR, size);
}

/* The unwinder takes these for granted.  */
static void
check (const struct arch *arch, const struct rule *rule)
{
  if (rule->kind != RULE_ROOT
      && (rule->kind != RULE_DERIVED || rule->saved_count > RULE_SAVED_LIMIT
	  || rule->cfa_register >= arch->register_count
	  || (rule->return_register != RULE_IN_MEMORY
	      && rule->return_register >= arch->register_count)))
    abort ();
}

/* The first byte chooses the CPU, and whether there is a symbol.  */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (size-- < 2)
    return 0;
  struct binaries *binaries = binaries_begin (&access_live);
  binaries->debug_path = "";
  struct binary *binary
      = binaries_add (binaries,
		      make_file ((data[0] & 1) != 0 ? EM_AARCH64 : EM_X86_64,
				 (data[0] & 2) != 0, data + 1, size),
		      "/absent/input");
  struct deriver deriver = { 0 };
  for (size_t i = 0; i < LOOKUPS; i++)
    {
      uint64_t vaddr = TEXT_VADDR + i * size / LOOKUPS;
      struct rule rule;
      struct fde_range range;
      if (derive_rule (&deriver, binary, vaddr, &rule))
	check (binary->arch, &rule);
      if (extent_find (binary, vaddr, &range)
	  && vaddr - range.vaddr >= range.size)
	abort ();
    }
  derive_clear (&deriver);
  binaries_end (binaries);
  return 0;
}
