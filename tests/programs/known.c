/* Spends 0.5, 0.3 and 0.2 s in three functions, times its first argument.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* With a second argument, it first reads that FIFO to its end, so that a test
   can attach or tamper before any time is spent.  */

#include <stdio.h>
#include <stdlib.h>

#include "burn.h"

static double scale = 1;

OWN_FRAME void
first (void)
{
  burn (0.5 * scale);
}

OWN_FRAME void
second (void)
{
  burn (0.3 * scale);
}

OWN_FRAME void
third (void)
{
  burn (0.2 * scale);
}

int
main (int argc, char **argv)
{
  if (argc > 1)
    scale = strtod (argv[1], NULL);
  FILE *gate = argc > 2 ? fopen (argv[2], "r") : NULL;
  if (gate != NULL)
    {
      while (getc (gate) != EOF)
	continue;
      fclose (gate);
    }
  first ();
  second ();
  third ();
  return 0;
}
