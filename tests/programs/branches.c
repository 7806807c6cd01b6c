/* Branches and calls whose hot side a compiler cannot guess.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each branch is taken 15 times in 16, or once if there is an argument.  The
   sides of the second share a line, so only discriminators tell them apart.  */

#include "burn.h"

/* Sides differ in their shifts, which keeps the compiler from merging them, and
   the empty statement keeps them from being computed ahead of their branch.  */
#define STEP(x, k) (x) = (x) *1103515245U + 1, (x) ^= (x) >> (k)
#define STEPS(x, k) STEP (x, k), STEP (x, k), STEP (x, k), STEP (x, k)
#define SIDE(x, k)                        \
 ({                                       \
 __asm__ volatile("" : "+r"(x) : "i"(k)); \
 STEPS (x, k), STEPS (x, k);              \
 __asm__ volatile("" : "+r"(x) : "i"(k)); \
 (x);                                     \
 })

OWN_FRAME unsigned
never_called (unsigned x)
{
  return SIDE (x, 5);
}

static inline __attribute__ ((always_inline)) unsigned
inlined_choice (unsigned x, int is_taken)
{
  if (is_taken)
    SIDE (x, 6);
  else
    SIDE (x, 7);
  return x;
}

OWN_FRAME unsigned
on_two_lines (unsigned x, int is_taken)
{
  return inlined_choice (x, is_taken);
}

OWN_FRAME unsigned
on_one_line (unsigned x, int is_taken)
{
  return is_taken ? SIDE (x, 8) : SIDE (x, 9);
}

OWN_FRAME static unsigned
driver (unsigned x, int is_flipped)
{
  for (int i = 0; i < 20000; i++)
    {
      int is_taken = (i % 16 != 0) != is_flipped;
      x = on_one_line (on_two_lines (x, is_taken), is_taken);
    }
  return x;
}

int
main (int argc, char **argv __attribute__ ((unused)))
{
  for (unsigned x = 1; cpu_seconds () < 0.4;)
    x = driver (x, argc > 1);
  return 0;
}
