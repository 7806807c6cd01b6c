/* Pre-fork server: children fork without exec, so the kernel sends no mmap records for them.
 * Build: gcc -O2 -g forkwork.c -o forkwork      Run: ./forkwork [children=200]
 * Right answer: nearly all user time in child_work (600M iterations in total, however many children). */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
__attribute__ ((noipa)) unsigned
child_work (unsigned x, unsigned n)
{
  for (unsigned i = 0; i < n; i++)
    {
      x = x * 1103515245u + 1;
      x ^= x >> 7;
      __asm__ volatile("" : "+r"(x));
    }
  return x;
}
int
main (int argc, char **argv)
{
  int n = argc > 1 ? (int) strtol (argv[1], NULL, 10) : 200;
  for (int i = 0; i < n; i++)
    {
      if (!fork ())
	_exit (child_work (i, 600000000 / n) == 42);
      wait (0);
    }
  return 0;
}
