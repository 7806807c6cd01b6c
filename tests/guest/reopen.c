/* Spends 0.3 s, nearly all in the kernel, opening and closing its argument.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <fcntl.h>
#include <unistd.h>

#include "../programs/burn.h"

int
main (int argc, char **argv)
{
  while (argc > 1 && cpu_seconds () < 0.3)
    for (int i = 0; i < 20; i++)
      if (close (open (argv[1], O_RDONLY)) != 0)
	return 1;
  return 0;
}
