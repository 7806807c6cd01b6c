/* Dividing machine code into instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/disasm.h"

bool
disasm_has_code (struct binary *binary, uint64_t vaddr)
{
  AUTO (elffile_close) struct elffile file;
  GElf_Phdr header;
  bool found = false;
  if (elffile_open (&file, binary_fd (binary)))
    for (int i = 0; !found && elffile_next_load (&file, &i, &header);)
      found = vaddr - header.p_vaddr < header.p_filesz;
  return found;
}

bool
disasm_range (struct disasm *disasm, struct binary *binary, uint64_t vaddr,
	      uint64_t size, struct failure *why)
{
  disasm->vaddr = vaddr;
  disasm->code.count = 0;
  disasm->all.count = 0;
  const struct arch *arch = arch_find (binary->machine, 0);
  if (arch == NULL)
    return fail (why, 0,
		 _ ("cannot disassemble '%s': it is not for x86-64, i386 or "
		    "aarch64"),
		 binary->path);

  const struct segment *segment = binary_segment (binary, vaddr);
  if (segment != NULL && size > segment->vaddr + segment->size - vaddr)
    size = segment->vaddr + segment->size - vaddr;
  if (size > DISASM_RANGE_LIMIT)
    return fail (why, 0,
		 _ ("cannot disassemble '%s': the function at %#" PRIx64
		    " is larger than %" PRIu64 " MiB"),
		 binary->path, vaddr, DISASM_RANGE_LIMIT >> 20);

  if (binary_fd (binary) < 0)
    return fail (why, 0,
		 _ ("cannot disassemble '%s': it has been changed or removed; "
		    "leave it in place until the run ends"),
		 binary->path);

  VECTOR_RESERVE (&disasm->code, (size_t) size + 1);
  if (!disasm_has_code (binary, vaddr)
      || !binary_code (binary, vaddr, disasm->code.items, (size_t) size))
    return fail (why, 0,
		 _ ("cannot disassemble '%s': the file lacks the code; give "
		    "the binary that was profiled, not its debug file"),
		 binary->path);
  disasm->code.count = (size_t) size;
  for (size_t at = 0; at < size;)
    {
      struct instruction next = arch->decode (disasm->code.items + at,
					      (size_t) size - at, vaddr + at);
      VECTOR_PUSH (&disasm->all, next);
      at += next.size;
    }
  return true;
}

void
disasm_clear (struct disasm *disasm)
{
  free (disasm->code.items);
  free (disasm->all.items);
  *disasm = (struct disasm){ 0 };
}
