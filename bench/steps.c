/* Call the steps of a generated program in turn, for so many milliseconds.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>
#include <time.h>

#include "steps.h"

extern void (*steps[]) (void) __asm__("__start_steps");
extern void (*steps_end[]) (void) __asm__("__stop_steps");

void
work (void)
{
  for (volatile int i = 0; i < 3000; i++)
    continue;
}

int
main (int argc, char **argv)
{
  long milliseconds = argc > 1 ? strtol (argv[1], NULL, 10) : 0;
  while (clock () < milliseconds * (CLOCKS_PER_SEC / 1000))
    for (void (**step) (void) = steps; step != steps_end; step++)
      (*step) ();
  return 0;
}
