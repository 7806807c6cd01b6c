/* Map and unmap code all over an arena, as a JIT compiler does.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: arena rising|falling|random|forks COUNT.  With "forks" it also starts a
   child, which maps a page of its own, after every hundred.  */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLAGS (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

/* A prime, so that its multiples come to every page once.  */
#define STRIDE 1000003

/* Map the page at AT as code, and then give it back to the arena.  */
static void
use_page (char *at, size_t page)
{
  if (mmap (at, page, PROT_READ | PROT_EXEC, FLAGS | MAP_FIXED, -1, 0) != at
      || mmap (at, page, PROT_NONE, FLAGS | MAP_FIXED, -1, 0) != at)
    _exit (1);
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    return 2;
  const char *order = argv[1];
  size_t count = strtoul (argv[2], NULL, 10);
  size_t page = (size_t) getpagesize ();
  char *arena = mmap (NULL, count * page, PROT_NONE, FLAGS, -1, 0);
  if (arena == MAP_FAILED)
    return 1;
  for (size_t i = 0; i < count; i++)
    {
      size_t index = strcmp (order, "rising") == 0   ? i
		     : strcmp (order, "random") == 0 ? i * STRIDE % count
						     : count - 1 - i;
      use_page (arena + index * page, page);
      if (strcmp (order, "forks") != 0 || i % 100 != 0)
	continue;
      if (fork () == 0)
	{
	  use_page (arena, page);
	  _exit (0);
	}
      wait (NULL);
    }
  return 0;
}
