/* Known-answer CPU split; the base case for linker/ABI variants and line profiles.
 * Build: gcc -O2 -g split.c -o split   (variants: -no-pie, -static, -m32, -fuse-ld=lld, -fuse-ld=mold,
 *        -Wl,--build-id=none, -fno-asynchronous-unwind-tables)
 * Run:   ./split [rounds=100]
 * Right answer: self time heavy 60%, medium 30%, light 10%, each called from main. */
#include <stdlib.h>
#define SPIN(n, k)                  \
 for (unsigned i = 0; i < (n); i++) \
  {                                 \
   x = x * (k) + 1;                 \
   x ^= x >> 7;                     \
   __asm__ volatile("" : "+r"(x));  \
  }
__attribute__ ((noinline)) unsigned
heavy (unsigned x)
{
  SPIN (3000000u, 1103515245u) return x;
}
__attribute__ ((noinline)) unsigned
medium (unsigned x)
{
  SPIN (1500000u, 1103515247u) return x;
}
__attribute__ ((noinline)) unsigned
light (unsigned x)
{
  SPIN (500000u, 1103515249u) return x;
}
int
main (int argc, char **argv)
{
  unsigned x = argc;
  for (int r = argc > 1 ? (int) strtol (argv[1], NULL, 10) : 100; r > 0; r--)
    {
      x = heavy (x);
      x = medium (x);
      x = light (x);
    }
  return x == 42;
}
