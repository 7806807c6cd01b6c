/* A fixed amount of arithmetic, below a stack of a chosen size.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: loop CALLS MILLIONS_OF_STEPS.  It touches no memory, so all that a profiler adds to
   its time is spent in the kernel.  */

#include <stdlib.h>

/* With the return address and the frame pointer, a call takes half a KiB.  */
#define FRAME_SIZE 496

static unsigned long steps;

static void
work (void)
{
  unsigned x = 1;
  for (unsigned long left = steps; left != 0; left--)
    {
      x = (x * 1103515245U + 1) ^ x >> 7;
      __asm__ volatile("" : "+r"(x));
    }
}

static __attribute__ ((noinline)) void
descend (unsigned long calls)
{
  volatile char frame[FRAME_SIZE];
  frame[0] = 0;
  if (calls > 1)
    descend (calls - 1);
  else
    work ();
  frame[1] = frame[0];
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  steps = strtoul (argv[2], NULL, 10) * 1000000;
  descend (strtoul (argv[1], NULL, 10));
  return 0;
}
