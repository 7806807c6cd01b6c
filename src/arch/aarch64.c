/* Little-endian 64-bit Arm.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/arch.h"

#include <elf.h>

#include "util/cursor.h"

#define BTI_C 0xd503245f

/* Return the low BITS of VALUE with their sign extended.  */
static uint64_t
extend (uint64_t value, unsigned bits)
{
  uint64_t sign = (uint64_t) 1 << (bits - 1);
  return ((value & (2 * sign - 1)) ^ sign) - sign;
}

static enum arch_call
call_before (const unsigned char *before, uint64_t return_vaddr,
	     uint64_t *target_vaddr)
{
  struct cursor cursor = cursor_over (before + ARCH_CODE_WINDOW - 4, 4, false);
  uint32_t word = cursor_u32 (&cursor);

  /* blr, with or without authentication.  */
  if ((word & 0xfefff000) == 0xd63f0000)
    return ARCH_INDIRECT_CALL;
  if (word >> 26 != 0x25)
    return ARCH_NO_CALL;
  *target_vaddr = return_vaddr - 4 + 4 * extend (word, 26);
  return ARCH_DIRECT_CALL;
}

static size_t
plt_stub (const unsigned char *code, size_t size, uint64_t vaddr,
	  uint64_t got_vaddr __attribute__ ((unused)), uint64_t *slot_vaddr)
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

/* x0-x30 and sp come in DWARF's order.  */
static const uint8_t perf_index[]
    = { 0,  1,	2,  3,	4,  5,	6,  7,	8,  9,	10, 11, 12, 13, 14, 15,
	16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31 };

/* mov x8, #__NR_rt_sigreturn; svc #0 */
static const unsigned char sigreturn_code[ARCH_CODE_WINDOW]
    = { 0x68, 0x11, 0x80, 0xd2, 0x01, 0x00, 0x00, 0xd4 };

const struct arch arch_aarch64 = {
  .name = "aarch64",
  .machine = EM_AARCH64,
  .word_size = 8,
  .perf_register_mask = 0x1ffffffff,
  .perf_index = perf_index,
  .register_count = sizeof perf_index,
  .perf_pc_index = 32,
  .sp = 31,
  .fp = 29,
  .return_column = 30,
  .has_link_register = true,
  .callee_saved = 0x7ffU << 19,
  /* Linux maps nothing above 48 bits unless a program asks for it.  */
  .address_mask = ((uint64_t) 1 << 48) - 1,
  .sigreturn_code = sigreturn_code,
  /* A siginfo, the ucontext up to uc_mcontext, and the fault address.  */
  .signal_registers_offset = 128 + 176 + 8,
  .kernel_text_vaddr = 0xffff800080000000,
  .call_before = call_before,
  .plt_stub = plt_stub,
};
