/* Spends equal time in code that is easily misread, once it has no CFI.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Build it for x86-64, with -fstack-clash-protection.  */

#include <stdlib.h>
#include <string.h>

#include "burn.h"

#define SECONDS 0.1
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")
#define FOR_A_WHILE \
 for (double end = cpu_seconds () + SECONDS; cpu_seconds () < end;)

/* Each handler looks like a function that ends in a tail call, over a stack that looks
   like a fiber's.  */
__attribute__ ((noipa)) long
interpret (const unsigned char *next, long rounds)
{
  static void *const handlers[] = { &&mix, &&again };
  const unsigned char *first = next;
  long cleared[400] = { 0 };
  long value = 0;
  KEEP (cleared);
  goto *handlers[*next++];
mix:
  for (int i = 0; i < 50; i++)
    KEEP (value = value * 7 + i);
  goto *handlers[*next++];
again:
  if (--rounds < 0)
    return value;
  next = first;
  goto *handlers[*next++];
}

OWN_FRAME void
via_threaded (void)
{
  FOR_A_WHILE KEEP (interpret ((const unsigned char *) "\0\0\1", 5000));
}

/* It is jumped to, in a frame that has an old return address on top.  */
void enter (void *stale);
__asm__(
    ".text\n.type enter,@function\nenter: push %rdi; lea handler(%rip),%rax\n"
    "lea 2f(%rip),%rdx; mov $500000,%ecx; jmp *%rax\n2: pop %rdi; ret\n"
    ".size enter,.-enter\n.type handler,@function\n"
    "handler: dec %ecx; jnz handler; jmp *%rdx\n.size handler,.-handler");

__attribute__ ((noipa)) void *
return_address (void)
{
  return __builtin_return_address (0);
}

OWN_FRAME void *
bystander (void)
{
  void *address = return_address ();
  KEEP (address);
  return address;
}

OWN_FRAME void
via_stale (void)
{
  void *stale = bystander ();
  FOR_A_WHILE enter (stale);
}

/* Both probe their frames in a loop, with the same register.  */
OWN_FRAME void
probed (void)
{
  char array[20000];
  KEEP (memset (array, 0, sizeof array));
}

OWN_FRAME void
via_probed (void)
{
  char array[30000];
  KEEP (memset (array, 0, sizeof array));
  FOR_A_WHILE
  for (int i = 0; i < 100000; i++)
    if (i % 1000 == 0)
      probed ();
  exit (0);
}

int
main (void)
{
  via_threaded ();
  via_stale ();
  via_probed ();
}
