/* The lengths and targets of x86 instructions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/x86_decode.h"

#include "util/cursor.h"

/* A disassembler that meets an instruction newer than itself cannot tell
   where the next one starts.  The length, however, follows from a few rules
   that new instructions keep to, so we apply those.  */

#define LENGTH_LIMIT 15

/* What follows each opcode, sixteen to a row:
     .  nothing			x  no such instruction
     m  a ModRM operand		r  a ModRM byte that names registers
     b  8 bits			B  ModRM, then 8 bits
     w  16 bits			e  24 bits
     z  16 or 32 bits		Z  ModRM, then 16 or 32 bits
     v  16, 32 or 64 bits	D  ModRM, then 32 bits
     j  an 8-bit distance	J  a 16- or 32-bit distance
     a  an address		f  a segment and an address
     t  B or Z for a test, else m
     p  the opcode, since this is a prefix.  */
static const char plain_forms[] = "mmmmbz..mmmmbz.x"
				  "mmmmbz..mmmmbz.."
				  "mmmmbzp.mmmmbzp."
				  "mmmmbzp.mmmmbzp."
				  "................"
				  "................"
				  "..mmppppzZbB...."
				  "jjjjjjjjjjjjjjjj"
				  "BZBBmmmmmmmmmmmm"
				  "..........f....."
				  "aaaa....bz......"
				  "bbbbbbbbvvvvvvvv"
				  "BBw.mmBZe.w..b.."
				  "mmmmbbx.mmmmmmmm"
				  "jjjjbbbbJJfj...."
				  "p.pp..tt......mm";

/* The same after 0f.  */
static const char escaped_forms[] = "mmmmx.....x.xm.B"
				    "mmmmmmmmmmmmmmmm"
				    "rrrrxxxxmmmmmmmm"
				    "......x.xxxxxxxx"
				    "mmmmmmmmmmmmmmmm"
				    "mmmmmmmmmmmmmmmm"
				    "mmmmmmmmmmmmmmmm"
				    "BBBBmmm.mmxxmmmm"
				    "JJJJJJJJJJJJJJJJ"
				    "mmmmmmmmmmmmmmmm"
				    "...mBmmm...mBmmm"
				    "mmmmmmmmmmBmmmmm"
				    "mmBmBBBm........"
				    "mmmmmmmmmmmmmmmm"
				    "mmmmmmmmmmmmmmmm"
				    "mmmmmmmmmmmmmmmm";

static const char only_in_i386[] = "\x06\x07\x0e\x16\x17\x1e\x1f\x27\x2f\x37"
				   "\x3f\x60\x61\x82\x9a\xce\xd4\xd5\xea";

/* The tables of opcodes, numbered as VEX, EVEX and XOP number them.  */
enum opcode_map
{
  MAP_PLAIN,
  MAP_0F,
  MAP_0F38,
  MAP_0F3A,
  MAP_XOP_BYTE = 8,
  MAP_XOP_WORD = 10
};

struct decoder
{
  struct cursor cursor;
  bool is_64;
  /* Whether the prefixes 66, 67 and f2 and the bit REX.W were there.  */
  bool short_operand;
  bool short_address;
  bool repeat_unequal;
  bool wide;
  unsigned map;
  uint8_t opcode;
  /* The middle field of ModRM, which may extend the opcode.  */
  unsigned extension;
  /* Whether the operand lies DISTANCE after the end of the instruction.  */
  bool is_relative;
  uint64_t distance;
};

/* Return the first byte that is no prefix.  */
static uint8_t
read_prefixes (struct decoder *decoder)
{
  for (;;)
    {
      uint8_t byte = cursor_u8 (&decoder->cursor);
      bool is_rex = decoder->is_64 && (byte & 0xf0) == 0x40;
      /* Assemblers take fwait and the x87 instruction after it for one.  */
      struct cursor ahead = decoder->cursor;
      bool is_wait
	  = byte == X86_DECODE_WAIT && cursor_u8 (&ahead) >> 3 == 0x1b;
      if (!is_rex && !is_wait && plain_forms[byte] != 'p')
	return byte;
      decoder->wide = is_rex && (byte & 8) != 0;
      decoder->short_operand |= byte == 0x66;
      decoder->short_address |= byte == 0x67;
      decoder->repeat_unequal |= byte == 0xf2;
    }
}

/* If FIRST starts a VEX, EVEX or XOP prefix, read the rest of that.  These
   reuse older opcodes, with operands that those cannot have.  */
static bool
read_vector_prefix (struct decoder *decoder, uint8_t first)
{
  struct cursor ahead = decoder->cursor;
  uint8_t next = cursor_u8 (&ahead);
  bool is_free = decoder->is_64 || next >= 0xc0;
  if (first == 0xc5 && is_free)
    decoder->map = MAP_0F;
  else if ((first == 0xc4 && is_free) || (first == 0x8f && (next & 0x18) != 0))
    decoder->map = next & 0x1f;
  else if (first == 0x62 && is_free)
    decoder->map = next & 7;
  else
    return false;
  cursor_take (&decoder->cursor, first == 0xc5 ? 1 : first == 0x62 ? 3 : 2);
  return true;
}

static char
vector_form (unsigned map, uint8_t opcode)
{
  if (map == MAP_PLAIN || map > MAP_XOP_WORD)
    return 'x';
  if (map == MAP_0F && opcode == 0x77)
    return '.';
  if (map == MAP_0F3A || map == MAP_XOP_BYTE
      || (map == MAP_0F && escaped_forms[opcode] == 'B'))
    return 'B';
  return map == MAP_XOP_WORD ? 'D' : 'm';
}

/* Read up to the end of the opcode, and return its form.  */
static char
read_opcode (struct decoder *decoder)
{
  uint8_t byte = decoder->opcode = read_prefixes (decoder);
  if (read_vector_prefix (decoder, byte))
    {
      decoder->opcode = cursor_u8 (&decoder->cursor);
      return vector_form (decoder->map, decoder->opcode);
    }
  if (decoder->is_64
      && memchr (only_in_i386, byte, sizeof only_in_i386 - 1) != NULL)
    return 'x';
  if (byte != 0x0f)
    return plain_forms[byte];

  byte = decoder->opcode = cursor_u8 (&decoder->cursor);
  if (byte == 0x38 || byte == 0x3a)
    {
      decoder->map = byte == 0x38 ? MAP_0F38 : MAP_0F3A;
      decoder->opcode = cursor_u8 (&decoder->cursor);
      return byte == 0x38 ? 'm' : 'B';
    }
  decoder->map = MAP_0F;
  return escaped_forms[byte];
}

static void
read_modrm (struct decoder *decoder)
{
  struct cursor *cursor = &decoder->cursor;
  uint8_t modrm = cursor_u8 (cursor);
  unsigned mode = modrm >> 6;
  unsigned base = modrm & 7;
  decoder->extension = modrm >> 3 & 7;
  if (mode == 3)
    return;
  if (decoder->short_address && !decoder->is_64)
    {
      cursor_take (cursor, mode == 0 && base == 6 ? 2 : mode);
      return;
    }

  decoder->is_relative = decoder->is_64 && mode == 0 && base == 5;
  if (base == 4)
    base = cursor_u8 (cursor) & 7;
  if (mode != 0 || base == 5)
    decoder->distance = cursor_int (cursor, mode == 1 ? 1 : 4);
}

/* Return the size of the number that ends an instruction of FORM.  */
static unsigned
immediate_size (const struct decoder *decoder, char form)
{
  unsigned operand = decoder->short_operand && !decoder->wide ? 2 : 4;
  switch (form)
    {
    case 'b':
    case 'B':
    case 'j':
      return 1;
    case 'w':
      return 2;
    case 'e':
      return 3;
    case 'D':
      return 4;
    case 'z':
    case 'Z':
    case 'J':
      return operand;
    case 'v':
      return decoder->wide ? 8 : operand;
    case 'a':
      return (decoder->is_64 ? 8U : 4U) >> decoder->short_address;
    case 'f':
      return operand + 2;
    case 't':
      return decoder->extension >= 2   ? 0
	     : decoder->opcode == 0xf6 ? 1
				       : operand;
    default:
      /* AMD's extrq and insertq share their opcode with vmread.  */
      return decoder->map == MAP_0F && decoder->opcode == 0x78
		     && (decoder->short_operand || decoder->repeat_unequal)
		 ? 2
		 : 0;
    }
}

static enum instruction_flow
flow_of (const struct decoder *decoder, bool is_direct)
{
  if (decoder->map == MAP_PLAIN)
    switch (decoder->opcode)
      {
      case 0xe8:
	return FLOW_CALL;
      case 0xe9:
      case 0xeb:
	return FLOW_JUMP;
      case 0xc2:
      case 0xc3:
	return FLOW_RETURN;
      case 0xff:
	return decoder->extension / 2 == 1   ? FLOW_CALL
	       : decoder->extension / 2 == 2 ? FLOW_JUMP
					     : FLOW_ONWARD;
      default:
	break;
      }
  return is_direct ? FLOW_BRANCH : FLOW_ONWARD;
}

/* Return whether the two bytes of CODE are syscall or int $0x80.  */
static bool
is_system_call (const unsigned char *code)
{
  return (code[0] == 0x0f && code[1] == 0x05)
	 || (code[0] == 0xcd && code[1] == 0x80);
}

/* nop, the long ones, and endbr.  */
static bool
is_nop (const struct decoder *decoder, const unsigned char *code)
{
  /* With REX.B the first is an exchange.  */
  return decoder->map == MAP_PLAIN
	     ? decoder->opcode == 0x90 && (code[0] & 0xf1) != 0x41
	     : decoder->map == MAP_0F
		   && (decoder->opcode == 0x1f
		       || (decoder->opcode == 0x1e
			   && decoder->extension == 7));
}

/* int3, hlt, ud2 and ud1.  */
static bool
is_trap (const struct decoder *decoder)
{
  return decoder->map == MAP_PLAIN
	     ? decoder->opcode == 0xcc || decoder->opcode == 0xf4
	     : decoder->map == MAP_0F
		   && (decoder->opcode == 0x0b || decoder->opcode == 0xb9);
}

struct instruction
x86_decode (bool is_64, const unsigned char *code, size_t size, uint64_t vaddr)
{
  struct decoder decoder
      = { .cursor = cursor_over (code, MIN (size, LENGTH_LIMIT), false),
	  .is_64 = is_64 };
  char form = read_opcode (&decoder);
  if (form == 'r')
    cursor_u8 (&decoder.cursor);
  else if (form == 'm' || form == 'B' || form == 'Z' || form == 'D'
	   || form == 't')
    read_modrm (&decoder);

  /* xbegin is encoded like a move.  */
  bool is_direct
      = form == 'j' || form == 'J'
	|| (form == 'Z' && decoder.opcode == 0xc7 && decoder.extension == 7);
  unsigned width = immediate_size (&decoder, form);
  if (is_direct)
    decoder.distance = cursor_int (&decoder.cursor, width);
  else
    cursor_take (&decoder.cursor, width);
  if (form == 'x' || decoder.cursor.failed)
    return (struct instruction){ .vaddr = vaddr, .size = 1, .is_trap = true };

  uint64_t target_vaddr = vaddr + decoder.cursor.at + decoder.distance;
  if (!is_direct && !decoder.is_relative)
    target_vaddr = 0;
  return (struct instruction){
    .vaddr = vaddr,
    .target_vaddr = is_64 ? target_vaddr : (uint32_t) target_vaddr,
    .size = (uint8_t) decoder.cursor.at,
    .flow = flow_of (&decoder, is_direct),
    .is_direct = is_direct,
    .has_operand = decoder.is_relative,
    .is_system_call = decoder.cursor.at == 2 && is_system_call (code),
    .is_nop = is_nop (&decoder, code),
    .is_trap = is_trap (&decoder),
  };
}
