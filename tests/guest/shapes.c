/* Spends equal time under the shapes of frame that aarch64 code has.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* Most functions are tiny, so that samples fall on every instruction of their
   prologues and epilogues.  It prints whether return addresses are signed.  */

#include <alloca.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "../programs/burn.h"

#define SECONDS 0.04
#define REPEAT_FROM(start, times)                            \
 for (double end = (start) + SECONDS; cpu_seconds () < end;) \
  for (int i = 0; i < (times); i++)
#define REPEAT(times) REPEAT_FROM (cpu_seconds (), times)
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

/* Not static, or the compiler would make clones under other names.  */
volatile sig_atomic_t was_interrupted;
/* The wait for the signal, of up to a tick more than asked, is part of its share.  */
volatile double signal_start;

OWN_FRAME void
leaf (int x)
{
  /* Long enough that no run goes without a sample here.  */
  __asm__ volatile(".rept 8; nop; .endr" : : "r"(x));
}

OWN_FRAME void
roomy_leaf (int x)
{
  int room[40];
  room[x % 40] = x;
  KEEP (room);
}

OWN_FRAME void
middle (int x)
{
  leaf (x);
  roomy_leaf (x);
}

OWN_FRAME void
via_leaves (void)
{
  REPEAT (2000) middle (i);
}

OWN_FRAME void
sized (int x)
{
  KEEP (alloca (16 + x % 64));
  leaf (x);
}

OWN_FRAME void
via_alloca (void)
{
  REPEAT (2000) sized (i);
}

OWN_FRAME void
via_plt (void)
{
  REPEAT (5000) KEEP (labs (i));
}

OWN_FRAME void
via_vdso (void)
{
  struct timespec now;
  REPEAT (1000) clock_gettime (CLOCK_MONOTONIC_COARSE, &now);
}

OWN_FRAME int
compare (const void *a, const void *b)
{
  REPEAT (5000) leaf (i);
  return a != b;
}

OWN_FRAME void
via_callback (void)
{
  int pair[2] = { 0 };
  qsort (pair, 2, sizeof *pair, compare);
}

OWN_FRAME void
via_jit (void)
{
  /* sub sp, sp, #32; 1: subs x0, x0, #1; b.ne 1b; add sp, sp, #32; ret */
  static const unsigned code[]
      = { 0xd10083ff, 0xf1000400, 0x54ffffe1, 0x910083ff, 0xd65f03c0 };
  char *page = mmap (NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC,
		     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED)
    abort ();
  memcpy (page, code, sizeof code);
  __builtin___clear_cache (page, page + sizeof code);
  REPEAT (2000) ((void (*) (long)) page) (4);
}

OWN_FRAME void
handler (int number)
{
  REPEAT_FROM (signal_start, 5000) leaf (number);
  was_interrupted = 1;
}

/* Its caller is in the link register that the kernel saved, and nowhere else.  */
OWN_FRAME void
interrupted_leaf (void)
{
  while (!was_interrupted)
    continue;
}

OWN_FRAME void
via_signal (void)
{
  timer_t timer;
  signal_start = cpu_seconds ();
  signal (SIGALRM, handler);
  if (timer_create (CLOCK_THREAD_CPUTIME_ID, NULL, &timer) != 0)
    abort ();
  timer_settime (timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 2000000 },
		 NULL);
  interrupted_leaf ();
}

int
main (void)
{
  /* HWCAP_PACA, which only aarch64 has.  */
  puts ((getauxval (AT_HWCAP) >> 30 & 1) != 0 ? "pauth" : "plain");
  /* Its code can be read only while the process lives.  */
  via_jit ();
  via_leaves ();
  via_alloca ();
  via_plt ();
  via_vdso ();
  via_callback ();
  via_signal ();
  return 0;
}
