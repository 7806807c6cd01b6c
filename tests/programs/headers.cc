/* Known times on three lines, nearly all in the C++ library's headers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* It spends 0.3 s on the line marked SORT, 0.2 s on FIND and 0.1 s on SUM.  With an argument, reserve
   allocates for 0.2 s below load, and grow for 0.1 s below it and for 0.1 s elsewhere.  */

#include <algorithm>
#include <cstdlib>
#include <map>
#include <numeric>
#include <vector>

#include "burn.h"

static volatile unsigned long sink;

OWN_FRAME static void
use_containers ()
{
  std::vector<unsigned> numbers (20000);
  std::map<unsigned, unsigned> table;
  for (unsigned i = 0; i < numbers.size (); i++)
    table[numbers[i] = i * 2654435761U] = i;

  for (double end = cpu_seconds () + 0.3; cpu_seconds () < end;)
    std::sort (numbers.begin (), numbers.end ()); // SORT
  for (double end = cpu_seconds () + 0.2; cpu_seconds () < end;)
    for (unsigned i = 0; i < 20000; i++)
      sink = table.count (i * 2654435761U); // FIND
  for (double end = cpu_seconds () + 0.1; cpu_seconds () < end;)
    for (unsigned i = 0; i < 50; i++)
      sink = std::accumulate (numbers.begin (), numbers.end (), sink); // SUM
}

static inline __attribute__ ((always_inline)) void
allocate (double seconds)
{
  for (double end = cpu_seconds () + seconds; cpu_seconds () < end;)
    for (int i = 0; i < 5000; i++)
      {
	void *volatile block = std::malloc (4000);
	std::free (block);
      }
}

extern "C" OWN_FRAME void
reserve ()
{
  allocate (0.2);
}

extern "C" OWN_FRAME void
grow ()
{
  allocate (0.1);
}

/* This is inlined, which --focus must see through.  */
static inline __attribute__ ((always_inline)) void
load ()
{
  reserve ();
  grow ();
}

int
main (int argc, char **)
{
  if (argc == 1)
    use_containers ();
  else
    {
      load ();
      grow ();
    }
  return 0;
}
