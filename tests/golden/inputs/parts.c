/* The library of shop.c, which maps it and calls its entry point.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

static void
helper (void)
{
  for (long i = 0; i < 4000000; i++)
    __asm__ volatile("");
}

void
each (void (*visit) (void), int count)
{
  while (count-- > 0)
    {
      helper ();
      visit ();
    }
}
