/* Little-endian 64-bit Arm.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/arch.h"

#include <elf.h>

#include "util/cursor.h"

#define BTI_C 0xd503245f
#define RET 0xd65f03c0
/* One more bit makes it retab.  */
#define RETAA 0xd65f0bff

#define LR 30
#define SP 31

/* The most bytes from restoring the frame record to returning.  */
#define EPILOGUE_SIZE 32

/* Return the low BITS of VALUE with their sign extended.  */
static uint64_t
extend (uint64_t value, unsigned bits)
{
  uint64_t sign = (uint64_t) 1 << (bits - 1);
  return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* Code is little-endian even where data are not.  */
static uint32_t
word_at (const unsigned char *code)
{
  struct cursor cursor = cursor_over (code, 4, false);
  return cursor_u32 (&cursor);
}

static struct instruction
decode (const unsigned char *code, size_t size, uint64_t vaddr)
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

  uint32_t word = size >= 4 ? word_at (code) : 0;
  struct instruction result = { vaddr, .size = (uint8_t) MIN (size, 4) };
  result.is_system_call = (word & 0xffe0001f) == 0xd4000001;
  /* Any hint; udf, brk and hlt.  */
  result.is_nop = (word & 0xfffff01f) == 0xd503201f;
  result.is_trap
      = word >> 16 == 0 || word >> 21 == 0x6a1 || word >> 21 == 0x6a2;
  for (size_t i = 0; i < COUNT_OF (kinds); i++)
    if ((word & kinds[i].mask) == kinds[i].value)
      {
	result.flow = kinds[i].flow;
	result.is_direct = kinds[i].bits != 0;
	if (result.is_direct)
	  result.target_vaddr
	      = vaddr + 4 * extend (word >> kinds[i].shift, kinds[i].bits);
      }
  return result;
}

static enum arch_call
call_before (const unsigned char *before, uint64_t return_vaddr,
	     uint64_t *target_vaddr)
{
  struct instruction last
      = decode (before + ARCH_CODE_WINDOW - 4, 4, return_vaddr - 4);
  if (last.flow != FLOW_CALL)
    return ARCH_NO_CALL;
  *target_vaddr = last.target_vaddr;
  return last.is_direct ? ARCH_DIRECT_CALL : ARCH_INDIRECT_CALL;
}

/* Return whether WORD loads or stores the link register at sp.  If it is any
   load or store that changes sp, add that change to *POPPED.  */
static bool
moves_link (uint32_t word, int64_t *popped)
{
  if ((word >> 5 & 31) != SP)
    return false;
  bool is_vector = (word >> 26 & 1) != 0;
  bool is_pair = (word & 0x3a000000) == 0x28000000;
  bool is_single = (word & 0x3a000000) == 0x38000000;
  if (is_pair && (word >> 23 & 1) != 0)
    *popped += (int64_t) (extend (word >> 15, 7)
			  << (2 + (word >> (is_vector ? 30 : 31))));
  else if (is_single && (word & 0x01200400) == 0x400)
    *popped += (int64_t) extend (word >> 12, 9);
  return !is_vector
	 && (((is_pair || is_single) && (word & 31) == LR)
	     || (is_pair && (word >> 10 & 31) == LR));
}

/* add x29, sp, #N  */
static bool
sets_fp (uint32_t word)
{
  return (word & 0xffc003ff) == 0x910003fd;
}

/* Return whether we cannot tell what follows WORD: it calls, jumps by register,
   traps, is no code, or sets sp by more than a constant.  */
static bool
ends_path (uint32_t word)
{
  return word >> 26 == 0x25 || word >> 25 == 0x6b || word >> 21 == 0x6a1
	 || word >> 16 == 0 || (word & 0xbf80001f) == 0x9100001f
	 || (word & 0xbfe0001f) == 0x8b20001f;
}

/* A place in the code, and how far sp has risen on the way there.  */
struct path
{
  uint64_t at;
  int64_t popped;
};

struct search
{
  const unsigned char *code;
  size_t size;
  bool seen[ARCH_SCAN_WINDOW / 4];
  /* The branches not taken yet.  */
  struct path forks[ARCH_SCAN_WINDOW / 4];
  size_t fork_count;
};

/* Follow PATH until it returns, or saves or restores the link register.
   Return whether it came so far, and then set *OFFSET.  */
static bool
follow (struct search *search, struct path path, int64_t *offset)
{
  while (path.at < search->size && !search->seen[path.at / 4])
    {
      search->seen[path.at / 4] = true;
      uint32_t word = word_at (search->code + path.at);
      *offset = path.popped;
      if (word == RET || (word & ~0x400U) == RETAA)
	return true;

      /* A prologue starts with that store if it pushes, and ends by setting
	 the frame pointer.  */
      if (sets_fp (word) || moves_link (word, &path.popped))
	{
	  if (!sets_fp (word) && (word >> 22 & 1) != 0)
	    *offset = -1;
	  else if (path.popped == *offset || *offset < 0)
	    *offset = ARCH_SOME_BYTES;
	  return true;
	}

      int64_t amount = (int64_t) (word >> 10 & 0xfff) << 12 * (word >> 22 & 1);
      if ((word & 0xbf8003ff) == 0x910003ff)
	path.popped += (word >> 30 & 1) != 0 ? -amount : amount;
      else if (ends_path (word))
	return false;

      struct instruction next = decode (search->code + path.at, 4, path.at);
      if (next.flow == FLOW_BRANCH)
	search->forks[search->fork_count++]
	    = (struct path){ next.target_vaddr, path.popped };
      path.at = next.flow == FLOW_JUMP ? next.target_vaddr : path.at + 4;
    }
  return false;
}

/* All paths from one instruction agree on its frame, so any will do.  */
static int
link_offset (const unsigned char *code, size_t size, size_t at)
{
  struct search search = { .code = code,
			   .size = size & ~(size_t) 3,
			   .forks = { { at, 0 } },
			   .fork_count = at % 4 == 0 };
  int64_t offset;
  while (search.fork_count != 0)
    if (follow (&search, search.forks[--search.fork_count], &offset))
      return offset >= 0 && offset <= ARCH_SOME_BYTES ? (int) offset : -1;
  return -1;
}

static bool
has_set_fp (const unsigned char *code, size_t size, bool is_past_call)
{
  bool may_be_in_epilogue = !is_past_call;
  for (size_t back = 4; back <= size; back += 4)
    {
      uint32_t word = word_at (code + size - back);
      int64_t popped = 0;
      if (sets_fp (word))
	return true;

      /* An epilogue before a ret, br or b does not lead here.  */
      may_be_in_epilogue &= back <= EPILOGUE_SIZE
			    && (word & 0xffbf0000) != 0xd61f0000
			    && (word & 0xfc000000) != 0x14000000;
      if (may_be_in_epilogue && moves_link (word, &popped)
	  && (word >> 22 & 1) != 0)
	return false;
    }
  return false;
}

static long
system_call (const unsigned char *before, const unsigned char *registers)
{
  uint64_t x8;
  memcpy (&x8, registers + 8 * sizeof x8, sizeof x8);
  return decode (before + ARCH_CODE_WINDOW - 4, 4, 0).is_system_call
	     ? (long) (x8 & INT32_MAX)
	     : ARCH_NO_SYSTEM_CALL;
}

/* mov x0, x19, perhaps after a landing pad.  */
static bool
ends_context (const unsigned char *code)
{
  return word_at (word_at (code) == BTI_C ? code + 4 : code) == 0xaa1303e0;
}

static size_t
plt_stub (const unsigned char *code, size_t size, uint64_t vaddr,
	  uint64_t got_vaddr UNUSED, uint64_t *slot_vaddr)
{
  /* adrp x16, PAGE; ldr x17, [x16, OFFSET]; add; br x17.  */
  struct cursor cursor = cursor_over (code, size, false);
  uint32_t adrp = cursor_u32 (&cursor);
  if (adrp == BTI_C)
    adrp = cursor_u32 (&cursor);
  uint64_t page = (vaddr + cursor.at - 4) & ~(uint64_t) 0xfff;
  uint32_t ldr = cursor_u32 (&cursor);
  cursor_take (&cursor, 8);
  if (cursor.failed || (adrp & 0x9f00001f) != 0x90000010
      || (ldr & 0xffc003ff) != 0xf9400211)
    return 0;

  uint64_t pages = extend ((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);
  *slot_vaddr = page + (pages << 12) + (uint64_t) (ldr >> 10 & 0xfff) * 8;
  return cursor.at;
}

static int
plt_pushed (const unsigned char *before)
{
  /* The header has stp x16, x30, [sp, #-16]! and then the four instructions of a stub.  */
  for (size_t at = 0; at < ARCH_PLT_WINDOW; at += 4)
    if (word_at (before + at) == 0xa9bf7bf0)
      return 16;
  return 0;
}

/* x0-x30 and sp come in DWARF's order, in signal frames too, and then the pc.  */
static const uint8_t perf_index[]
    = { 0,  1,	2,  3,	4,  5,	6,  7,	8,  9,	10, 11, 12, 13, 14, 15, 16,
	17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32 };

/* mov x8, #__NR_rt_sigreturn; svc #0 */
static const unsigned char sigreturn_code[ARCH_CODE_WINDOW]
    = { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 };

const struct arch arch_aarch64 = {
  .name = "aarch64",
  .machine = EM_AARCH64,
  .word_size = 8,
  .perf_register_mask = 0x1ffffffff,
  .perf_index = perf_index,
  .register_count = 32,
  .perf_pc_index = 32,
  .sp = SP,
  .fp = 29,
  .return_column = LR,
  .has_link_register = true,
  .callee_saved = 0x7ffU << 19,
  .results = 1 << 0 | 1 << 1,
  /* Linux maps nothing above 48 bits unless a program asks for it.  */
  .address_mask = ((uint64_t) 1 << 48) - 1,
  .sigreturn_code = sigreturn_code,
  .sigreturn_call_offset = 4,
  /* A siginfo, the ucontext up to uc_mcontext, and the fault address.  */
  .signal_registers_offset = 128 + 176 + 8,
  .signal_index = perf_index,
  .kernel_text_vaddr = 0xffff800080000000,
  .decode = decode,
  .call_before = call_before,
  .link_offset = link_offset,
  .has_set_fp = has_set_fp,
  .system_call = system_call,
  .ends_context = ends_context,
  .plt_stub = plt_stub,
  .plt_pushed = plt_pushed,
};
