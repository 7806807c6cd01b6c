/* Spends 0.3 s under each kind of frame that is hard to unwind.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <alloca.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "burn.h"

#ifndef SECONDS
# define SECONDS 0.3
#endif
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")
#define FOR_A_WHILE                                                 \
 for (double end = cpu_seconds () + SECONDS; cpu_seconds () < end;) \
  for (int i = 0; i < 50000; i++)

static volatile int size = 100;

OWN_FRAME void
leaf (void)
{
  burn (SECONDS);
}

OWN_FRAME void
handler (int number)
{
  leaf ();
  KEEP (number);
}

OWN_FRAME void
via_signal (void)
{
  signal (SIGUSR1, handler);
  raise (SIGUSR1);
  KEEP (0);
}

OWN_FRAME void
via_plt (void)
{
  FOR_A_WHILE KEEP (abs (i));
}

OWN_FRAME void
via_vdso (void)
{
  struct timespec now;
  FOR_A_WHILE clock_gettime (CLOCK_MONOTONIC, &now);
}

OWN_FRAME void
via_realigned (int a, int b, int c, int d, int e, int f, int g)
{
  __attribute__ ((aligned (256))) char aligned[256];
  KEEP (aligned);
  KEEP (alloca (size + a + b + c + d + e + f));
  leaf ();
  KEEP (g);
}

/* It is nothing but a prologue and an epilogue, under a frame that needs the
   registers that it saves.  */
OWN_FRAME void
brief (void)
{
  __asm__ volatile("" : : : "rbx", "rbp", "r12", "r13", "r14", "r15");
}

OWN_FRAME void
via_alloca (void)
{
  KEEP (alloca (size));
  FOR_A_WHILE brief ();
}

OWN_FRAME void
via_recursion (int depth)
{
  if (depth > 1)
    via_recursion (depth - 1);
  else
    leaf ();
  KEEP (depth);
}

/* Assembly without CFI: with a frame pointer, with no frame at all, and with a
   frame whose size only the data tell.  */
#define FUNCTION(name, body)                                          \
 __asm__(".text\n.globl " #name "\n.type " #name ",@function\n" #name \
	 ":" body ".size " #name ",.-" #name "\n")
#define COUNT_DOWN "mov $200,%eax\n1: dec %eax\njnz 1b\n"
FUNCTION (framed, "push %rbp\nmov %rsp,%rbp\ncall leaf\npop %rbp\nret\n");
FUNCTION (frameless, COUNT_DOWN "ret\n");
FUNCTION (opaque,
	  "push $0\nadd nothing(%rip),%rsp\ncall leaf\npop %rax\nret\n");
__attribute__ ((visibility ("hidden"))) long nothing;
void framed (void);
void frameless (void);
void opaque (void);

OWN_FRAME void
via_framed (void)
{
  framed ();
  KEEP (0);
}

OWN_FRAME void
via_frameless (void)
{
  FOR_A_WHILE frameless ();
}

OWN_FRAME void
via_opaque (void)
{
  opaque ();
  KEEP (0);
}

/* Its frame pointer is still in the register in opaque.  */
OWN_FRAME void
tempting (void)
{
  KEEP (alloca (size));
  via_opaque ();
  KEEP (0);
}

OWN_FRAME __attribute__ ((noreturn)) void
never_returns (void)
{
  leaf ();
  _exit (0);
}

OWN_FRAME void
via_noreturn (void)
{
  never_returns ();
}

int
main (void)
{
  via_signal ();
  via_plt ();
  via_vdso ();
  via_realigned (size, size, size, size, size, size, size);
  via_alloca ();
  via_recursion (200);
  via_framed ();
  via_frameless ();
  tempting ();
  via_noreturn ();
}
