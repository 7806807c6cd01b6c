/* Time spent in libc, the vDSO and the kernel on behalf of the program's own functions.
 * Build: gcc -O2 -g -fno-builtin libc_callers.c -o libc_callers
 * Right answer (inclusive, fixed by thread CPU clock): via_memset 40%, via_syscall 30%, via_vdso 20%, own_loop 10%. */
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
static char buf[1 << 20];
static double
cpu (void)
{
  struct timespec t;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}
#define FOR(s) for (double e = cpu () + (s); cpu () < e;)
__attribute__ ((noinline)) void
via_memset (void)
{
  FOR (0.8) for (int i = 0; i < 30; i++) memset (buf, i, sizeof buf);
}
__attribute__ ((noinline)) void
via_syscall (void)
{
  int fd = open ("/dev/zero", O_RDONLY);
  FOR (0.6)
  {
    for (int i = 0; i < 30; i++)
      if (read (fd, buf, sizeof buf) < 0)
	return;
  }
}
__attribute__ ((noinline)) void
via_vdso (void)
{
  struct timespec t;
  FOR (0.4)
  {
    for (int i = 0; i < 30000; i++)
      clock_gettime (CLOCK_MONOTONIC, &t);
  }
}
__attribute__ ((noinline)) void
own_loop (void)
{
  FOR (0.2) for (int i = 0; i < 1000000; i++) __asm__ volatile("");
}
int
main (void)
{
  via_memset ();
  via_syscall ();
  via_vdso ();
  own_loop ();
  return 0;
}
