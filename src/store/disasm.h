/* Dividing machine code into instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef STORE_DISASM_H
#define STORE_DISASM_H 1

#include "store/binary.h"
#include "util/failure.h"

/* Lengths and targets need no library; arch/mnemonic.h gives the text.  */

/* The most bytes of code that are decoded at once.  */
#define DISASM_RANGE_LIMIT ((uint64_t) 32 << 20)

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
