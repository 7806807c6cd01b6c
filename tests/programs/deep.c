/* Stacks that outrun the kernel's copy.  Run: deep KIND SECONDS
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#include "burn.h"

#define KIB ((size_t) 1024)

static double seconds;

static OWN_FRAME void
leaf (void)
{
  burn (seconds);
}

static OWN_FRAME void
nap (void)
{
  usleep ((useconds_t) (seconds * 1e6));
  __asm__ volatile("");
}

/* Each level takes a little over 1 KiB.  */
static OWN_FRAME void
descend (int depth, void (*last) (void))
{
  volatile char pad[KIB];
  pad[0] = 0;
  if (depth == 0)
    last ();
  else
    descend (depth - 1, last);
  __asm__ volatile("" : : "r"(pad));
}

static OWN_FRAME void
untouched (void)
{
  char array[200 * KIB];
  __asm__ volatile("" : : "r"(array));
  leaf ();
  __asm__ volatile("");
}

static OWN_FRAME void
count (void)
{
  for (volatile int i = 0; i < 10000000; i++)
    continue;
}

/* The same work at the bottom of a deep stack, and on a shallow one.  */
static OWN_FRAME void
compare (void)
{
  while ((double) clock () < seconds * CLOCKS_PER_SEC)
    {
      descend (950, count);
      count ();
      __asm__ volatile("");
    }
}

static OWN_FRAME void *
in_thread (void *nothing)
{
  descend (200, leaf);
  __asm__ volatile("");
  return nothing;
}

static OWN_FRAME void
in_fiber (void)
{
  descend (200, leaf);
  __asm__ volatile("");
}

/* Its stack is at the bottom of a large block, so that the mapping does not tell its top.  */
static void
run_fiber (void)
{
  static ucontext_t home;
  static ucontext_t away;
  char *block = malloc (64 * KIB * KIB);
  getcontext (&away);
  away.uc_stack = (stack_t){ .ss_sp = block, .ss_size = 512 * KIB };
  away.uc_link = &home;
  makecontext (&away, in_fiber, 0);
  swapcontext (&home, &away);
  free (block);
}

int
main (int argc, char **argv)
{
  pthread_t thread;
  if (argc != 3)
    return 2;
  seconds = strtod (argv[2], NULL);
  if (strcmp (argv[1], "thread") == 0)
    return pthread_create (&thread, NULL, in_thread, NULL) != 0
	   || pthread_join (thread, NULL) != 0;
  if (strcmp (argv[1], "fiber") == 0)
    run_fiber ();
  else if (strcmp (argv[1], "untouched") == 0)
    untouched ();
  else if (strcmp (argv[1], "compare") == 0)
    compare ();
  else if (strcmp (argv[1], "asleep") == 0)
    descend (200, nap);
  else
    descend ((int) strtol (argv[1], NULL, 10), leaf);
  __asm__ volatile("");
  return 0;
}
