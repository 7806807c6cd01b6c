/* Spends equal time in fibers that have each kind of stand-in for a caller.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdint.h>

#include "burn.h"

#ifndef SECONDS
# define SECONDS 0.1
#endif

/* Jump to ENTRY on the stack that ends at TOP, with STAND_IN for its return address.
   It comes back by calling finish, which is here too.  */
void start (void (*entry) (void), void *top, uintptr_t stand_in);
__attribute__ ((noreturn)) void finish (void);
void *home[16];

/* clang-format off */
__asm__(".text\n.type start,%function\nstart:\n"
#ifdef __x86_64__
	"push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
	"mov %rsp,home(%rip); mov %rsi,%rsp; push %rdx; jmp *%rdi\n"
	".fill 8,1,0x90\nfinish: mov home(%rip),%rsp\n"
	"pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n"
#else
	"adrp x9,home; add x9,x9,:lo12:home; mov x10,sp; stp x10,x30,[x9]\n"
	"stp x19,x20,[x9,#16]; stp x21,x22,[x9,#32]; stp x23,x29,[x9,#48]\n"
	"mov sp,x1; mov x30,x2; mov x29,#0; br x0\n"
	"finish: adrp x9,home; add x9,x9,:lo12:home; ldp x10,x30,[x9]\n"
	"ldp x19,x20,[x9,#16]; ldp x21,x22,[x9,#32]; ldp x23,x29,[x9,#48]\n"
	"mov sp,x10; ret\n"
#endif
	".size start,.-start");
/* clang-format on */

OWN_FRAME void
leaf (void)
{
  burn (SECONDS);
}

#define ENTRY(name)         \
 OWN_FRAME void name (void) \
 {                          \
  leaf ();                  \
  finish ();                \
 }
ENTRY (over_zero)
ENTRY (over_poison)
ENTRY (over_cleanup)

int
main (void)
{
  static __attribute__ ((aligned (16))) char stack[65536];
  char *top = stack + sizeof stack / 2;
  start (over_zero, top, 0);
  start (over_poison, top, 0xdeaddeaddeaddead);
  start (over_cleanup, top, (uintptr_t) finish);
  return 0;
}
