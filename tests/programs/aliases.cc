/* Functions whose symbols differ from the names by which clang knows them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <ctime>

static volatile long sink;

#define SPIN                      \
 for (int i = 0; i < 200000; i++) \
 sink += i

/* C1 and D1 are aliases of C2 and D2.  */
struct Guard
{
  __attribute__ ((noinline)) Guard ();
  __attribute__ ((noinline)) ~Guard ();
};

Guard::Guard () { SPIN; }

Guard::~Guard () { SPIN; }

/* With -funique-internal-linkage-names, this gets a suffix.  */
__attribute__ ((noinline)) static void
internal ()
{
  SPIN;
}

/* These have no linkage names, and their scope is no part of their symbols.  */
namespace outer
{
extern "C" inline __attribute__ ((always_inline)) void
inlined_c ()
{
  SPIN;
}

extern "C" __attribute__ ((noinline)) void
defined_name ()
{
  inlined_c ();
}
}

/* The shorter name is the one that reports show.  */
extern "C" void alias () __attribute__ ((alias ("defined_name")));

int
main ()
{
  while (clock () < CLOCKS_PER_SEC / 3)
    {
      Guard guard;
      internal ();
      alias ();
    }
}
