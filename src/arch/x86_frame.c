/* How deep the frame of an x86-64 function is, from its code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/x86_frame.h"

#include "arch/x86_decode.h"
#include "util/cursor.h"
#include "util/map.h"

#define SP 4
#define BP 5
#define WORD 8
#define DEPTH_LIMIT (1 << 24)

/* For code that runs before the frame pointer is set, or after it is restored.  */
#define NO_FRAME INT32_MIN

enum effect
{
  KEEPS_SP,
  /* By a constant; or to a constant below the frame pointer.  */
  LOWERS_SP,
  RESETS_SP,
  SETS_FP,
  ENDS_FRAME,
  /* As alloca, alignment and a loop that probes the stack do.  */
  VARIES_SP
};

/* Return what an instruction with OPCODE and the 64-bit operands in REST does to sp.  */
static enum effect
effect_of_operands (unsigned rex, unsigned opcode, struct cursor *rest,
		    int64_t *amount)
{
  unsigned modrm = cursor_u8 (rest);
  unsigned mod = modrm >> 6;
  unsigned operation = modrm >> 3 & 7;
  unsigned reg = operation | (rex & 4) << 1;
  unsigned rm = (modrm & 7) | (rex & 1) << 3;
  if (opcode == 0x8d && reg == SP)
    {
      /* lea */
      bool is_from_sp = rm == SP && cursor_u8 (rest) == 0x24;
      *amount = -(int64_t) cursor_int (rest, mod == 1 ? 1 : 4);
      return mod == 0	  ? VARIES_SP
	     : is_from_sp ? LOWERS_SP
	     : rm == BP	  ? RESETS_SP
			  : VARIES_SP;
    }
  if ((opcode == 0x81 || opcode == 0x83) && mod == 3 && rm == SP)
    {
      /* add or sub, or else and.  */
      *amount = (int64_t) cursor_int (rest, opcode == 0x83 ? 1 : 4)
		* (operation == 0 ? -1 : 1);
      return operation == 0 || operation == 5 ? LOWERS_SP : VARIES_SP;
    }

  /* add, and, sub, cmp and mov, whose second bit tells the direction.  */
  static const unsigned char opcodes[] = { 0x01, 0x21, 0x29, 0x39, 0x89 };
  bool is_to_reg = (opcode & 2) != 0;
  if (memchr (opcodes, (int) (opcode & ~2U), sizeof opcodes) == NULL
      || (mod != 3 && !is_to_reg))
    return KEEPS_SP;
  unsigned to = is_to_reg ? reg : rm;
  unsigned from = is_to_reg ? rm : reg;
  *amount = 0;
  if ((opcode & ~2U) == 0x89 && mod == 3 && to == BP && from == SP)
    return SETS_FP;
  if ((opcode & ~2U) == 0x89 && mod == 3 && to == SP && from == BP)
    return RESETS_SP;
  return to == SP ? VARIES_SP : KEEPS_SP;
}

static enum effect
effect_of (const unsigned char *code, size_t size, int64_t *amount)
{
  struct cursor rest = cursor_over (code, size, false);
  unsigned rex = (code[0] & 0xf0) == 0x40 ? cursor_u8 (&rest) : 0;
  unsigned opcode = cursor_u8 (&rest);
  *amount = WORD;
  if (opcode == 0xc9 || (opcode == 0x58 + BP && rex == 0))
    return ENDS_FRAME;
  /* The kinds of push, and pop.  */
  if ((opcode & 0xf8) == 0x50 || opcode == 0x68 || opcode == 0x6a
      || (opcode == 0xff && cursor_left (&rest) != 0
	  && (code[rest.at] >> 3 & 7) == 6))
    return LOWERS_SP;
  *amount = -WORD;
  if ((opcode & 0xf8) == 0x58)
    return LOWERS_SP;
  return (rex & 8) != 0 ? effect_of_operands (rex, opcode, &rest, amount)
			: KEEPS_SP;
}

/* A path comes to OFFSET with DEPTH; note that in DEPTHS.  Return false if another came with a
   different one, as after an alloca of constant size in a branch or a loop.  */
static bool
arrive (struct map *depths, uint64_t offset, int64_t depth)
{
  int32_t other = (int32_t) map_intern (depths, offset, (uint32_t) depth);
  return other == depth || other == NO_FRAME || depth == NO_FRAME;
}

int
x86_frame_depth (const unsigned char *code, size_t size, size_t at)
{
  AUTO (map_clear) struct map depths = { 0 };
  /* That at which the prologue ended, for code that only a later or an indirect jump leads to.  */
  int64_t usual = NO_FRAME;
  for (size_t offset = 0; offset < size;)
    {
      struct instruction instruction
	  = x86_decode (true, code + offset, size - offset, offset);
      size_t start = offset;
      offset += instruction.size;
      if (instruction.is_nop && map_get (&depths, start) == 0)
	continue;

      int64_t depth = (int32_t) map_intern (&depths, start, (uint32_t) usual);
      int64_t amount;
      enum effect effect = effect_of (code + start, instruction.size, &amount);
      if (effect == VARIES_SP)
	return -1;
      if (effect == SETS_FP || effect == RESETS_SP)
	depth = amount;
      else if (effect == ENDS_FRAME)
	depth = NO_FRAME;
      else if (effect == LOWERS_SP && depth != NO_FRAME)
	depth += amount;

      if (instruction.flow != FLOW_ONWARD && usual == NO_FRAME)
	usual = depth;
      bool jumps_within = instruction.is_direct
			  && instruction.flow != FLOW_CALL
			  && instruction.target_vaddr < size;
      bool falls_through
	  = instruction.flow != FLOW_JUMP && instruction.flow != FLOW_RETURN;
      if ((jumps_within && !arrive (&depths, instruction.target_vaddr, depth))
	  || (falls_through && !arrive (&depths, offset, depth)))
	return -1;
    }
  uint32_t found = map_get_index (&depths, at);
  return found < DEPTH_LIMIT ? (int) found : -1;
}
