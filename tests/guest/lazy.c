/* With LD_BIND_NOT set, spends its time in the dynamic linker's lazy binder.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stdlib.h>

static volatile long sink;

static __attribute__ ((noinline)) void
binds (void)
{
  /* Rounds of one length would have the samples fall on the same few instructions.  */
  for (unsigned i = 0; i < 100000; i++)
    {
      sink = labs (sink);
      for (unsigned n = i * i * 2654435761U >> 29; n != 0; n--)
	sink = n;
    }
}

int
main (void)
{
  binds ();
  return 0;
}
