/* Spends equal time under each kind of assembly that CFI does not describe.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each routine spins for a while, and calls spin.  */

#include "burn.h"

#ifndef SECONDS
# define SECONDS 0.1
#endif

#define ROUTINE(name, body)                                                   \
 void name (void);                                                            \
 __asm__(".text\n.p2align 4\n.type " #name ",%function\n" #name ":" body "\n" \
	 ".size " #name ",.-" #name "\n");                                    \
 OWN_FRAME void via_##name (void)                                             \
 {                                                                            \
  __asm__ volatile("" : : "r"(__builtin_alloca (size)));                      \
  for (double end = cpu_seconds () + SECONDS; cpu_seconds () < end;)          \
   for (int i = 0; i < 500; i++)                                              \
    name ();                                                                  \
 }

/* With it, a caller is found only if its frame pointer has been.  */
static volatile int size = 16;

OWN_FRAME void
spin (void)
{
  for (int i = 0; i < 300; i++)
    __asm__ volatile("");
}

/* clang-format off */
#ifdef __x86_64__
# define LOOP "mov $300,%ecx\n1: dec %ecx\njnz 1b\n"

/* As a kernel of BLAS: the old sp is in a register, and rbp holds data.  */
ROUTINE (realigned, "sub $32,%rsp; mov %rbx,(%rsp); mov %rbp,8(%rsp)\n"
  "mov %rsp,%rbx; sub $300,%rsp; and $-256,%rsp; mov $7,%ebp\n" LOOP "call spin\n"
  "mov %rbx,%rsp; mov (%rsp),%rbx; mov 8(%rsp),%rbp; add $32,%rsp; ret")

/* As a codec's: the old sp is on the stack.  */
ROUTINE (slotted, "push %rbp; mov %rsp,%rax; and $-64,%rsp; sub $128,%rsp\n"
  "mov %rax,120(%rsp); xor %eax,%eax; xor %ebp,%ebp\n" LOOP "call spin\n"
  "mov 120(%rsp),%rsp; pop %rbp; ret")

/* Only a jump by register leads to its loop.  */
ROUTINE (switching, "push %rbp; sub $32,%rsp; lea 3f(%rip),%rbp; jmp *%rbp\n"
  "2: add $32,%rsp; pop %rbp; ret\n3:" LOOP "call spin; jmp 2b")

/* It has a subroutine, which keeps to no ABI.  */
ROUTINE (nesting, "push %rbp; push %rbx; call 2f; pop %rbx; pop %rbp; jmp spin\n"
  "2: mov $7,%ebp\n" LOOP "ret")

/* Its CFI says nothing of its frame.  */
ROUTINE (misdescribed, ".cfi_startproc; push %rbp; push $0; push $0; mov $7,%ebp\n"
  LOOP "call spin; add $16,%rsp; pop %rbp; ret; .cfi_endproc")

/* As in OpenSSL, their CFI has the CFA in a scratch register across a call, and in
   the red zone.  */
ROUTINE (scratching, ".cfi_startproc; mov %rsp,%r11; .cfi_def_cfa_register 11\n"
  "and $-64,%rsp; call 2f; mov %r11,%rsp; .cfi_def_cfa_register 7; jmp spin\n"
  ".cfi_endproc\n2: .cfi_startproc\n" LOOP "ret; .cfi_endproc")
ROUTINE (sliding, ".cfi_startproc; mov %rsp,%rax; .cfi_def_cfa_register 0\n"
  "push %rax; push $0; push $0; mov %rax,-8(%rsp)\n"
  ".cfi_escape 0x0f, 5, 0x77, 0x78, 0x06, 0x23, 8\nxor %eax,%eax\n" LOOP
  "mov -8(%rsp),%rsp; .cfi_def_cfa 7, 8; jmp spin; .cfi_endproc")
#else
# define LOOP "mov x9,#300\n1: subs x9,x9,#1\nb.ne 1b\n"

ROUTINE (realigned, "stp x29,x30,[sp,#-32]!; str x19,[sp,#16]; mov x19,sp\n"
  "sub x9,sp,#300; and sp,x9,#-256; mov x29,#7\n" LOOP "bl spin\n"
  "mov sp,x19; ldr x19,[sp,#16]; ldp x29,x30,[sp],#32; ret")

ROUTINE (slotted, "stp x30,x29,[sp,#-16]!; mov x10,sp; sub x9,sp,#128\n"
  "and sp,x9,#-64; str x10,[sp,#120]; mov x10,#0; mov x29,#0\n" LOOP "bl spin\n"
  "ldr x10,[sp,#120]; mov sp,x10; ldp x30,x29,[sp],#16; ret")

ROUTINE (switching, "mov x12,#4112; sub sp,sp,x12; stp x30,x29,[sp]\n"
  "adr x29,3f; br x29\n2: ldp x30,x29,[sp]; mov x12,#4112; add sp,sp,x12; ret\n"
  "3:" LOOP "bl spin; b 2b")

ROUTINE (nesting, "mov x14,x30; bl 2f; mov x30,x14; b spin\n2:" LOOP "ret")

ROUTINE (misdescribed, ".cfi_startproc; stp x29,x30,[sp,#-16]!; mov x30,#0\n"
  "mov x29,#7\n" LOOP "ldp x29,x30,[sp],#16; b spin; .cfi_endproc")
#endif
/* clang-format on */

int
main (void)
{
  via_realigned ();
  via_slotted ();
  via_switching ();
  via_nesting ();
  via_misdescribed ();
#ifdef __x86_64__
  via_scratching ();
  via_sliding ();
#endif
  return 0;
}
