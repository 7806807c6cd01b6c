/* Runs code that it made, and writes a perf map for it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Usage: jit MAP_FORMAT, in which %1$lx and %2$lx stand for the addresses of two
   functions.  The first is a trampoline like those of Python 3.12, with no frame
   pointer, and calls work for 0.3 s; the second has a frame and spins for 0.3 s.
   With PAUSE_MS in the environment it sleeps first, and takes half as long.  */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "burn.h"

static double seconds = 0.3;

OWN_FRAME void
work (void)
{
  burn (seconds);
}

int
main (int argc, char **argv)
{
  /* sub $8,%rsp; call *%rdi; add $8,%rsp; ret */
  static const char trampoline[]
      = "\x48\x83\xec\x08\xff\xd7\x48\x83\xc4\x08\xc3";
  /* push %rbp; mov %rsp,%rbp; 1: dec %edi; jnz 1b; pop %rbp; ret */
  static const char loop[] = "\x55\x48\x89\xe5\xff\xcf\x75\xfc\x5d\xc3";
  char *code = mmap (NULL, 4096, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy (code, trampoline, sizeof trampoline);
  memcpy (code + 64, loop, sizeof loop);
  mprotect (code, 4096, PROT_READ | PROT_EXEC);
  const char *pause_ms = getenv ("PAUSE_MS");
  if (pause_ms != NULL)
    {
      usleep ((useconds_t) (1000 * strtol (pause_ms, NULL, 10)));
      seconds /= 2;
    }

  ((void (*) (void (*) (void))) code) (work);
  for (double end = cpu_seconds () + seconds; cpu_seconds () < end;)
    ((void (*) (int)) (code + 64)) (1000000);

  /* Java too may write its map only as it ends.  */
  char path[64];
  snprintf (path, sizeof path, "/tmp/perf-%d.map", getpid ());
  FILE *map = argc > 1 ? fopen (path, "w") : NULL;
  if (map == NULL)
    return 1;
  fprintf (map, argv[1], (unsigned long) code, (unsigned long) code + 64);
  return fclose (map) != 0 || (argc > 2 && chown (path, 12345, 12345) != 0);
}
