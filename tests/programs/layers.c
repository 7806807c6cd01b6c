/* Known shares of time over two objects and two threads, for the exports.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Build with -fno-optimize-sibling-calls.  With -DLIBRARY this is just lookup,
   and with -DPROGRAM the rest.  In percent of 0.6 s:

     main 60
       parse 50, self 20	(self 5 with -DFAST)
	 lookup 30
       emit 10
	 lookup 10
     work 40, in the thread "packer"
       squeeze 40, inlined  */

#include <pthread.h>
#include <sys/prctl.h>

#include "burn.h"

#define PERCENT 0.006
#ifdef FAST
# define PARSING 5
#else
# define PARSING 20
#endif

extern void lookup (int share);

#ifndef PROGRAM
OWN_FRAME void
lookup (int share)
{
  burn (share * PERCENT);
}
#endif

#ifndef LIBRARY
OWN_FRAME void
parse (void)
{
  burn (PARSING * PERCENT);
  lookup (30);
}

OWN_FRAME void
emit (void)
{
  lookup (10);
}

static inline __attribute__ ((always_inline)) void
squeeze (void)
{
  burn (40 * PERCENT);
}

OWN_FRAME void *
work (void *unused)
{
  prctl (PR_SET_NAME, "packer");
  squeeze ();
  return unused;
}

int
main (void)
{
  parse ();
  emit ();
  pthread_t thread;
  return pthread_create (&thread, NULL, work, NULL) != 0
	 || pthread_join (thread, NULL) != 0;
}
#endif
