/* Spends 0.48, 0.24 and 0.08 s in three functions; with FAST, 0.08 s in the first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Each runs once, as short rounds could fall into step with a slow rate of sampling.  */

#include "burn.h"

OWN_FRAME void
heavy (void)
{
#ifdef FAST
  burn (0.08);
#else
  burn (0.48);
#endif
}

OWN_FRAME void
medium (void)
{
  burn (0.24);
}

OWN_FRAME void
light (void)
{
  burn (0.08);
}

int
main (void)
{
  heavy ();
  medium ();
  light ();
  return 0;
}
