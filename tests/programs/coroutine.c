/* All the time is spent in work, on a stack from makecontext.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <ucontext.h>

#include "burn.h"

static volatile unsigned long turns;

static void
work (void)
{
  while (cpu_seconds () < 0.2)
    for (int i = 0; i < 1000000; i++)
      turns++;
}

int
main (void)
{
  static char stack[65536];
  ucontext_t home;
  ucontext_t away;
  getcontext (&away);
  away.uc_link = &home;
  away.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof stack };
  makecontext (&away, work, 0);
  return swapcontext (&home, &away);
}
