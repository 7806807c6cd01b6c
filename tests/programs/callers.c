/* Inclusive time through non-leaf frames and a shared helper.
 * Build: gcc -O2 -g -fno-optimize-sibling-calls callers.c -o callers
 * Right answer (inclusive): main 100%, dispatch 100%, spin 100%, job_big 90%, job_small 10%.
 *   dispatch and job_* have no self time, so top-two-frame arcs cannot connect them. */
#define N __attribute__ ((noipa))
N unsigned
spin (unsigned x, unsigned n)
{
  for (unsigned i = 0; i < n; i++)
    {
      x = x * 1103515245u + 1;
      x ^= x >> 7;
      __asm__ volatile("" : "+r"(x));
    }
  return x;
}
N unsigned
dispatch (unsigned x, unsigned n)
{
  return spin (x, n);
}
N unsigned
job_big (unsigned x)
{
  return dispatch (x, 4500000);
}
N unsigned
job_small (unsigned x)
{
  return dispatch (x, 500000);
}
int
main (void)
{
  unsigned x = 1;
  for (int r = 0; r < 100; r++)
    x = job_small (job_big (x));
  return x == 42;
}
