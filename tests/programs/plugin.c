/* dlopen A, run, dlclose; dlopen B (normally at the SAME address), run.
 * Build: gcc -O2 -g -shared -fPIC -DP=plug_a plugin.c -o a.so; gcc -O2 -g -shared -fPIC -DP=plug_b plugin.c -o b.so
 *        gcc -O2 -g plugin.c -o host -ldl        Run: ./host
 * Right answer: a.so:plug_a 25%, b.so:plug_b 75%, both called from host:use. */
#ifdef P
unsigned
P (unsigned x, unsigned n)
{
  for (unsigned i = 0; i < n; i++)
    {
      x = x * 1103515245u + 1;
      x ^= x >> 7;
      __asm__ volatile("" : "+r"(x));
    }
  return x;
}
#else
# include <dlfcn.h>
# include <stdio.h>
__attribute__ ((noinline)) void
use (const char *so, const char *fn, unsigned n)
{
  void *h = dlopen (so, RTLD_NOW);
  unsigned (*f) (unsigned, unsigned) = dlsym (h, fn);
  printf ("%s at %p\n", fn, (void *) f);
  f (1, n);
  dlclose (h);
}
int
main (void)
{
  use ("./a.so", "plug_a", 150000000);
  use ("./b.so", "plug_b", 450000000);
  return 0;
}
#endif
