/* Makes exactly 150,000 page faults at one instruction, and 50,000 at another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#include "burn.h"

#define PAGES 1000

/* The two differ, so that the compiler does not fold them into one.  */
OWN_FRAME void
touch_often (volatile char *page)
{
  *page = 1;
}

OWN_FRAME void
touch_rarely (volatile char *page)
{
  *page = 2;
}

int
main (void)
{
  size_t page = (size_t) sysconf (_SC_PAGESIZE);
  char *memory = mmap (NULL, PAGES * page, PROT_READ | PROT_WRITE,
		       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise (memory, PAGES * page, MADV_NOHUGEPAGE);
  for (int round = 0; round < 200; round++)
    {
      for (size_t i = 0; i < PAGES; i++)
	(round < 150 ? touch_often : touch_rarely) (memory + i * page);
      madvise (memory, PAGES * page, MADV_DONTNEED);
    }
  return 0;
}
