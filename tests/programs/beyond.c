/* Spends equal time where the callers lie beyond the kernel's copy of the stack.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Build it with GCC, frame pointers and -fno-optimize-sibling-calls.  */

#include <signal.h>
#include <string.h>

#include "burn.h"

#ifndef SECONDS
# define SECONDS 0.1
#endif
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")
#define NO_RECORD __attribute__ ((noipa, optimize ("omit-frame-pointer")))

OWN_FRAME void
leaf (void)
{
  burn (SECONDS);
}

OWN_FRAME void
huge (void (*work) (void))
{
  char array[200000];
  KEEP (memset (array, 0, sizeof array));
  work ();
}

OWN_FRAME void
via_huge (void)
{
  huge (leaf);
}

/* It lies below all that the others have touched.  AArch64 copies in blocks, and yields nothing
   if the first one meets an untouched page, so the low end is written.  */
OWN_FRAME void
via_untouched (void)
{
  char array[400000];
  KEEP (memset (array, 0, 512));
  leaf ();
}

OWN_FRAME void
handler (int number)
{
  leaf ();
  KEEP (number);
}

OWN_FRAME void
via_signal_stack (void)
{
  static char stack[65536];
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  sigaction (
      SIGTRAP,
      &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
      NULL);
#ifdef __x86_64__
  KEEP (__builtin_frame_address (0));
  __asm__ volatile("int3");
#else
  raise (SIGTRAP);
#endif
}

/* The kernel skips the caller of a function that has no record.  */
NO_RECORD void
recordless (void)
{
  huge (leaf);
}

OWN_FRAME void
via_recordless (void)
{
  recordless ();
}

#ifdef __x86_64__
/* Its frame pointer leads the kernel to the record of main.  */
void misleading (void);
void *main_record;
__asm__(".text\n.type misleading,@function\nmisleading: .cfi_startproc\n"
	"push %rbp; .cfi_adjust_cfa_offset 8; .cfi_offset 6, -16\n"
	"mov main_record(%rip),%rbp; call leaf\n"
	"pop %rbp; .cfi_adjust_cfa_offset -8; ret\n"
	".cfi_endproc; .size misleading,.-misleading");
#endif

int
main (void)
{
  via_huge ();
  via_untouched ();
  via_signal_stack ();
  via_recordless ();
#ifdef __x86_64__
  main_record = __builtin_frame_address (0);
  huge (misleading);
#endif
  return 0;
}
