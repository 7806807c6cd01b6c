/* Slow but not busy. Build: gcc -O2 -g waits.c -o waits
 * Right answer: wall 1.5 s, CPU 0.15 s. wait_for_reply is 90% of the elapsed time; crunch is all of the CPU.
 *   A CPU profile should at least say that the process was on a CPU only 10% of the time. */
#include <time.h>
#include <unistd.h>
static double
cpu (void)
{
  struct timespec t;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}
__attribute__ ((noipa)) void
crunch (void)
{
  for (double e = cpu () + .015; cpu () < e;)
    for (int i = 0; i < 300000; i++)
      __asm__ volatile("");
}
__attribute__ ((noipa)) void
wait_for_reply (void)
{
  usleep (135000);
  __asm__ volatile("");
}
int
main (void)
{
  for (int i = 0; i < 10; i++)
    {
      crunch ();
      wait_for_reply ();
    }
  return 0;
}
