/* Work that repeats every 1 ms, in step with a 1000 Hz sampler. Build: gcc -O2 -g lockstep.c -o lockstep
 * Right answer: first_half 50%, second_half 50% (inclusive; self time is in these two as well). */
#include <time.h>
static long
now (void)
{
  struct timespec t;
  clock_gettime (CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}
#define BURN                    \
 for (int i = 0; i < 3000; i++) \
 __asm__ volatile("")
__attribute__ ((noipa)) void
first_half (void)
{
  while (now () % 1000000 < 500000)
    BURN;
}
__attribute__ ((noipa)) void
second_half (void)
{
  while (now () % 1000000 >= 500000)
    BURN;
}
int
main (void)
{
  /* At 997 Hz the phase goes round only three times a second, and each switch
     of tasks shifts it.  */
  for (long e = now () + 4000000000; now () < e;)
    {
      first_half ();
      second_half ();
    }
  return 0;
}
