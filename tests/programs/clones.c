/* gcc clone suffixes on the hot function (.isra/.constprop/.part/.cold).
 * Build: gcc -O2 -g clones.c -o clones ; nm clones | grep hot_
 * Right answer: hot_isra ~50%, hot_part ~50%; the never_called* functions 0%. */
#define SPIN(n, k)                  \
 for (unsigned i = 0; i < (n); i++) \
  {                                 \
   x = x * (k) + 1;                 \
   x ^= x >> 7;                     \
   __asm__ volatile("" : "+r"(x));  \
  }
struct s
{
  unsigned a, b;
};
unsigned
never_called1 (unsigned x)
{
  return x + 1;
}
static __attribute__ ((noinline)) unsigned
hot_isra (const struct s *p, unsigned x)
{
  x += p->a;
  SPIN (2000000, 1103515245u) return x;
}
unsigned
never_called2 (unsigned x)
{
  return x + 2;
}
static unsigned hot_part (unsigned x) __asm__("hot_part.part.0");
static __attribute__ ((noinline)) unsigned
hot_part (unsigned x)
{
  SPIN (2000000, 1103515247u) return x;
}
int
main (int argc, char **argv)
{
  struct s v = { argc, 0 };
  unsigned x = 1;
  for (int r = 0; r < 120; r++)
    x = hot_part (hot_isra (&v, x));
  return x == 42;
}
