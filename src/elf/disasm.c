/* Dividing machine code into instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/disasm.h"

#include <inttypes.h>

#include "arch/x86_decode.h"
#include "store/pool.h"
#include "util/cursor.h"
#include "util/i18n.h"

/* Return the distance that the signed field of BITS at SHIFT in WORD gives
   in instructions.  */
static uint64_t
aarch64_distance (uint32_t word, unsigned shift, unsigned bits)
{
  uint64_t sign = (uint64_t) 1 << (bits - 1);
  return (((word >> shift & (2 * sign - 1)) ^ sign) - sign) * 4;
}

static struct instruction
decode_aarch64 (const unsigned char *code, size_t size, uint64_t vaddr)
{
  static const struct
  {
    uint32_t mask;
    uint32_t value;
    enum instruction_flow flow;
    /* The field that holds the distance, if BITS is not zero.  */
    unsigned shift;
    unsigned bits;
  } kinds[] = {
    { 0xfc000000, 0x94000000, FLOW_CALL, 0, 26 },   /* bl  */
    { 0xfc000000, 0x14000000, FLOW_JUMP, 0, 26 },   /* b  */
    { 0xff000000, 0x54000000, FLOW_BRANCH, 5, 19 }, /* b.cond  */
    { 0x7e000000, 0x34000000, FLOW_BRANCH, 5, 19 }, /* cbz, cbnz  */
    { 0x7e000000, 0x36000000, FLOW_BRANCH, 5, 14 }, /* tbz, tbnz  */
    { 0xfefff000, 0xd63f0000, FLOW_CALL, 0, 0 },    /* blr, blraa  */
    { 0xfefff000, 0xd61f0000, FLOW_JUMP, 0, 0 },    /* br, braa  */
    { 0xfffff000, 0xd65f0000, FLOW_RETURN, 0, 0 },  /* ret, retaa  */
  };

  /* Code is little-endian even where data are not.  */
  struct cursor cursor = cursor_over (code, size, false);
  uint32_t word = cursor_u32 (&cursor);
  struct instruction result = { .vaddr = vaddr, .size = (uint8_t) cursor.at };
  result.is_system_call = (word & 0xffe0001f) == 0xd4000001;
  for (size_t i = 0; i < COUNT_OF (kinds); i++)
    if ((word & kinds[i].mask) == kinds[i].value)
      {
	result.flow = kinds[i].flow;
	result.is_direct = kinds[i].bits != 0;
	if (result.is_direct)
	  result.target_vaddr
	      = vaddr + aarch64_distance (word, kinds[i].shift, kinds[i].bits);
      }
  return result;
}

bool
disasm_knows (unsigned machine)
{
  return machine == EM_X86_64 || machine == EM_386 || machine == EM_AARCH64;
}

struct instruction
disasm_one (unsigned machine, const unsigned char *code, size_t size,
	    uint64_t vaddr)
{
  return machine == EM_AARCH64
	     ? decode_aarch64 (code, size, vaddr)
	     : disasm_x86 (machine == EM_X86_64, code, size, vaddr);
}

static void
decode_all (struct disasm *disasm, unsigned machine)
{
  disasm->all.count = 0;
  for (size_t at = 0; at < disasm->code.count;)
    {
      struct instruction next
	  = disasm_one (machine, disasm->code.items + at,
			disasm->code.count - at, disasm->vaddr + at);
      VECTOR_PUSH (&disasm->all, next);
      at += next.size;
    }
}

bool
disasm_has_code (struct binary *binary, uint64_t vaddr)
{
  struct elffile file;
  GElf_Phdr header;
  bool found = false;
  if (elffile_open (&file, binary_fd (binary)))
    for (int i = 0; !found && gelf_getphdr (file.elf, i, &header) != NULL; i++)
      found = header.p_type == PT_LOAD
	      && vaddr - header.p_vaddr < header.p_filesz;
  elffile_close (&file);
  return found;
}

bool
disasm_range (struct disasm *disasm, struct binary *binary, uint64_t vaddr,
	      uint64_t size, struct failure *why)
{
  disasm->vaddr = vaddr;
  disasm->code.count = 0;
  disasm->all.count = 0;
  if (!disasm_knows (binary->machine))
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
  decode_all (disasm, binary->machine);
  return true;
}

void
disasm_clear (struct disasm *disasm)
{
  free (disasm->code.items);
  free (disasm->all.items);
  *disasm = (struct disasm){ 0 };
}
