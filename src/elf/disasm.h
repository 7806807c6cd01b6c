/* Dividing machine code into instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_DISASM_H
#define ELF_DISASM_H 1

#include "store/binary.h"
#include "util/failure.h"

/* Lengths and targets are worked out here and need no library; mnemonic.h
   gives the text.  */

/* The most bytes of code that are decoded at once.  */
#define DISASM_RANGE_LIMIT ((uint64_t) 32 << 20)

enum instruction_flow
{
  FLOW_ONWARD,
  FLOW_CALL,
  FLOW_JUMP,
  /* A jump that may not be taken.  */
  FLOW_BRANCH,
  FLOW_RETURN
};

struct instruction
{
  uint64_t vaddr;
  /* With IS_DIRECT, where the call or jump leads.  With HAS_OPERAND, the
     address that is given relative to the pc, such as a GOT slot.  */
  uint64_t target_vaddr;
  /* Never zero: a byte that starts no instruction stands alone.  */
  uint8_t size;
  enum instruction_flow flow : 8;
  bool is_direct;
  bool has_operand;
  bool is_system_call;
};

/* All zeros is empty.  It may be filled many times; release it with
   disasm_clear.  */
struct disasm
{
  /* The bytes, which start at VADDR.  */
  uint64_t vaddr;
  VECTOR (unsigned char) code;
  /* In rising order, covering all the bytes.  */
  VECTOR (struct instruction) all;
};

/* Return whether we can decode the code of MACHINE, an EM_ value.  */
extern bool disasm_knows (unsigned machine);

/* Decode the instruction at VADDR, the first of SIZE bytes of CODE for a
   known MACHINE.  SIZE is not zero.  */
extern struct instruction disasm_one (unsigned machine,
				      const unsigned char *code, size_t size,
				      uint64_t vaddr);

/* Return whether the file of BINARY holds the code at VADDR.  A separate debug
   file has the segments of its binary, but not their bytes.  */
extern bool disasm_has_code (struct binary *binary, uint64_t vaddr);

/* Fill DISASM with the SIZE bytes of BINARY at VADDR, where an instruction
   starts, or with as many as its segment has.  Fail, leaving it empty, for an
   unknown CPU and where the file does not hold the code.  */
extern bool disasm_range (struct disasm *disasm, struct binary *binary,
			  uint64_t vaddr, uint64_t size, struct failure *why);

extern void disasm_clear (struct disasm *disasm);

#endif
