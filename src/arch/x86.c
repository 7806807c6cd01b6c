/* x86-64, and the i386 programs that run on it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "arch/arch.h"

#include <elf.h>

#include "arch/x86_decode.h"
#include "arch/x86_frame.h"
#include "util/cursor.h"

/* AX BX CX DX SI DI BP SP IP FLAGS CS SS R8-R15; the kernel refuses the
   other segment registers.  */
#define PERF_MASK 0xff0fff
#define PERF_PC 8

#define CALL_RELATIVE 0xe8
#define GROUP_5 0xff
#define RET 0xc3
#define POP_BP 0x5d
#define MOV_STORE 0x89
#define MOV_LOAD 0x8b
#define LEAVE 0xc9
#define MOV_TO_AX 0xb8
#define PUSH 0x50
#define PUSH_BP 0x55
#define VEX_2 0xc5
#define FROM_SP 0x24
/* Two bytes each, the first lowest.  */
#define SUB_SP_8 0xec83
#define SUB_SP_32 0xec81
#define LEA_BP_8 0x6c8d
#define LEA_BP_32 0xac8d
#define VZEROUPPER 0x77f8
#define REX_W 0x48
#define REX_B 0x41
#define REX_RB 0x45
#define SYSTEM_CALL_LIMIT 1024
#define EPILOGUE_SIZE 16

static uint64_t
displacement (const unsigned char *bytes)
{
  struct cursor cursor = cursor_over (bytes, 4, false);
  return cursor_int (&cursor, 4);
}

static struct instruction
decode_64 (const unsigned char *code, size_t size, uint64_t vaddr)
{
  return x86_decode (true, code, size, vaddr);
}

static struct instruction
decode_32 (const unsigned char *code, size_t size, uint64_t vaddr)
{
  return x86_decode (false, code, size, vaddr);
}

static enum arch_call
call_before (const unsigned char *before, uint64_t return_vaddr,
	     uint64_t *target_vaddr)
{
  const unsigned char *end = before + ARCH_CODE_WINDOW;
  for (unsigned length = 2; length <= 7; length++)
    {
      const unsigned char *code = end - length;
      if (code[0] == GROUP_5 && (code[1] >> 3 & 7) == 2
	  && decode_64 (code, length, 0).size == length)
	return ARCH_INDIRECT_CALL;
    }
  if (end[-5] != CALL_RELATIVE)
    return ARCH_NO_CALL;
  *target_vaddr = return_vaddr + displacement (end - 4);
  return ARCH_DIRECT_CALL;
}

static int
return_offset (const unsigned char *code)
{
  /* In a pattern, ? is any byte.  */
  static const struct
  {
    char pattern[ARCH_CODE_WINDOW + 1];
    int offset;
  } known[] = {
    /* ret, perhaps after a check of V8's or a poll of HotSpot's.  */
    { "\xc3", 0 },
    { "\xc2", 0 },
    { "\x7f?\xc2", 0 },
    { "\x48\x83\xf9?\x7f?\xc2", 0 },
    { "\x0f\x87????\xc3", 0 },
    { "\x49\x3b\xa7????\x0f", 0 },
    /* push %rbp; mov %rsp,%rbp in both encodings; we may be before either.  */
    { "\x55\x48\x89\xe5", 0 },
    { "\x55\x48\x8b\xec", 0 },
    { "\x48\x89\xe5", 8 },
    { "\x48\x8b\xec", 8 },
    /* Before those, HotSpot probes the stack and V8 checks that its code is valid.  */
    { "\x89\x84\x24????\x55", 0 },
    { "\x48\x8b\x59\xf8\xf6\x43", 0 },
    { "\xf6\x43?\x01\x0f\x85", 0 },
    { "\x0f\x85????\x55\x48", 0 },
  };
  for (size_t i = 0; i < COUNT_OF (known); i++)
    {
      const char *pattern = known[i].pattern;
      size_t at = 0;
      while (pattern[at] != '\0'
	     && (pattern[at] == '?' || pattern[at] == (char) code[at]))
	at++;
      if (pattern[at] == '\0')
	return known[i].offset;
    }

  /* add $N,%rsp; ret, as in the trampolines of Python 3.12.  */
  if (memcmp (code, "\x48\x83\xc4", 3) == 0 && code[3] < 0x80
      && code[4] == RET)
    return code[3];
  return -1;
}

/* Return whether an epilogue may have begun in the last of the SIZE bytes of
   CODE.  Runtimes poll for safepoints between it and the return.  */
static bool
may_have_popped_fp (const unsigned char *code, size_t size)
{
  /* The same byte is the operand of a move between %rbx and the frame.  */
  for (size_t at = size > EPILOGUE_SIZE ? size - EPILOGUE_SIZE : 1; at < size;
       at++)
    if (code[at] == POP_BP && code[at - 1] != MOV_STORE
	&& code[at - 1] != MOV_LOAD)
      return true;
  return size != 0 && code[size - 1] == LEAVE;
}

/* Return whether CODE, which follows push %rbp, makes the rest of its frame and then points %rbp at that
   slot.  So does .NET's.  */
static bool
points_back_at_fp (struct cursor code)
{
  uint64_t depth = 0;
  unsigned byte;
  while ((byte = cursor_u8 (&code)) == REX_B || byte >> 3 == PUSH >> 3)
    depth += byte != REX_B ? 8 : 0;
  uint16_t operation = cursor_u16 (&code);
  if (byte == REX_W && (operation == SUB_SP_8 || operation == SUB_SP_32))
    {
      depth += cursor_uint (&code, operation == SUB_SP_8 ? 1 : 4);
      if ((byte = cursor_u8 (&code)) == VEX_2
	  && cursor_u16 (&code) == VZEROUPPER)
	byte = cursor_u8 (&code);
      operation = cursor_u16 (&code);
    }
  return byte == REX_W && (operation == LEA_BP_8 || operation == LEA_BP_32)
	 && cursor_u8 (&code) == FROM_SP
	 && cursor_uint (&code, operation == LEA_BP_8 ? 1 : 4) == depth
	 && !code.failed;
}

static bool
has_late_fp (const unsigned char *code, size_t size)
{
  for (size_t at = 0; at < size; at++)
    if (code[at] == PUSH_BP
	&& points_back_at_fp (
	    cursor_over (code + at + 1, size - at - 1, false)))
      return true;
  return false;
}

/* mov %rsp,%rbp has two encodings.  */
static bool
has_set_fp_64 (const unsigned char *code, size_t size, bool is_past_call)
{
  return (is_past_call || !may_have_popped_fp (code, size))
	 && (memmem (code, size, "\x48\x89\xe5", 3) != NULL
	     || memmem (code, size, "\x48\x8b\xec", 3) != NULL
	     || has_late_fp (code, size));
}

/* Two bytes would be found by chance, so the push is wanted too.  */
static bool
has_set_fp_32 (const unsigned char *code, size_t size, bool is_past_call)
{
  return (is_past_call || !may_have_popped_fp (code, size))
	 && (memmem (code, size, "\x55\x89\xe5", 3) != NULL
	     || memmem (code, size, "\x55\x8b\xec", 3) != NULL);
}

/* The kernel has put -ENOSYS in place of the number, so that is known only if it was loaded
   right before.  */
static long
system_call (const unsigned char *before, const unsigned char *registers)
{
  const unsigned char *end = before + ARCH_CODE_WINDOW - 2;
  uint64_t ax;
  memcpy (&ax, registers, sizeof ax);
  if ((int32_t) ax != -ENOSYS
      || (memcmp (end, "\x0f\x05", 2) != 0
	  && memcmp (end, "\xcd\x80", 2) != 0))
    return ARCH_NO_SYSTEM_CALL;
  if (end[-5] == MOV_TO_AX && end[-6] != REX_B
      && displacement (end - 4) < SYSTEM_CALL_LIMIT)
    return (long) displacement (end - 4);
  /* xor %eax,%eax */
  return memcmp (end - 2, "\x31\xc0", 2) == 0 && end[-3] != REX_RB
	     ? 0
	     : ARCH_SOME_SYSTEM_CALL;
}

/* mov %rbx,%rsp, perhaps after endbr64.  */
static bool
ends_context (const unsigned char *code)
{
  return memcmp (code, "\x48\x89\xdc", 3) == 0
	 || memcmp (code, "\xf3\x0f\x1e\xfa\x48\x89\xdc", 7) == 0;
}

/* Return the length of what may precede the jump of a PLT stub: endbr,
   mold's load of the relocation's number, and the bnd prefix.  */
static size_t
stub_prefix (const unsigned char *code, size_t size)
{
  size_t at = 0;
  if (size >= 4 && memcmp (code, "\xf3\x0f\x1e", 3) == 0)
    at += 4;
  if (size >= at + 6 && memcmp (code + at, "\x41\xbb", 2) == 0)
    at += 6;
  if (size > at && code[at] == 0xf2)
    at++;
  return at;
}

static size_t
plt_stub_64 (const unsigned char *code, size_t size, uint64_t vaddr,
	     uint64_t got_vaddr UNUSED, uint64_t *slot_vaddr)
{
  size_t at = stub_prefix (code, size);
  if (size < at + 6 || code[at] != GROUP_5 || code[at + 1] != 0x25)
    return 0;
  *slot_vaddr = vaddr + at + 6 + displacement (code + at + 2);
  return at + 6;
}

static size_t
plt_stub_32 (const unsigned char *code, size_t size, uint64_t vaddr UNUSED,
	     uint64_t got_vaddr, uint64_t *slot_vaddr)
{
  /* The jump is absolute, or relative to the GOT in %ebx.  */
  size_t at = stub_prefix (code, size);
  if (size < at + 6 || code[at] != GROUP_5
      || (code[at + 1] != 0x25 && code[at + 1] != 0xa3))
    return 0;
  *slot_vaddr = (uint32_t) (displacement (code + at + 2)
			    + (code[at + 1] == 0xa3 ? got_vaddr : 0));
  return at + 6;
}

/* ax dx cx bx si di bp sp r8-r15 */
static const uint8_t perf_index_64[]
    = { 0, 3, 2, 1, 4, 5, 6, 7, 12, 13, 14, 15, 16, 17, 18, 19 };

/* ax cx dx bx sp bp si di */
static const uint8_t perf_index_32[] = { 0, 2, 3, 1, 7, 6, 4, 5 };

/* mov $__NR_rt_sigreturn,%rax; syscall */
static const unsigned char sigreturn_code[ARCH_CODE_WINDOW]
    = { 0x48, 0xc7, 0xc0, 0x0f, 0x00, 0x00, 0x00, 0x0f };

/* A signal frame has r8-r15 di si bp bx dx ax cx sp ip.  */
static const uint8_t signal_index[]
    = { 13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16 };

const struct arch arch_x86_64 = {
  .name = "x86_64",
  .machine = EM_X86_64,
  .word_size = 8,
  .perf_register_mask = PERF_MASK,
  .perf_index = perf_index_64,
  .register_count = sizeof perf_index_64,
  .perf_pc_index = PERF_PC,
  .compat = &arch_i386,
  .sp = 7,
  .fp = 6,
  .return_column = 16,
  .callee_saved = 1 << 3 | 1 << 6 | 0xf << 12,
  .results = 1 << 0 | 1 << 1,
  .address_mask = UINT64_MAX,
  .sigreturn_code = sigreturn_code,
  .sigreturn_call_offset = 7,
  /* The ucontext up to uc_mcontext.  */
  .signal_registers_offset = 40,
  .signal_index = signal_index,
  .kernel_text_vaddr = 0xffffffff81000000,
  .decode = decode_64,
  .call_before = call_before,
  .return_offset = return_offset,
  .has_set_fp = has_set_fp_64,
  .frame_depth = x86_frame_depth,
  .system_call = system_call,
  .ends_context = ends_context,
  .plt_stub = plt_stub_64,
};

const struct arch arch_i386 = {
  .name = "i386",
  .machine = EM_386,
  .word_size = 4,
  .perf_register_mask = PERF_MASK,
  .perf_index = perf_index_32,
  .register_count = sizeof perf_index_32,
  .perf_pc_index = PERF_PC,
  .sp = 4,
  .fp = 5,
  .return_column = 8,
  .callee_saved = 1 << 3 | 7 << 5,
  .address_mask = UINT32_MAX,
  .decode = decode_32,
  .call_before = call_before,
  .has_set_fp = has_set_fp_32,
  .system_call = system_call,
  .plt_stub = plt_stub_32,
};
