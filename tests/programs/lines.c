/* Line-level hot spot. Build: gcc -O1 -g lines.c -o lines
 * Right answer: the line marked HOT ~80%, the line marked WARM ~20%, both in work(). */
#define SPIN(n)                     \
 for (unsigned i = 0; i < (n); i++) \
  {                                 \
   x = x * 1103515245u + 1;         \
   x ^= x >> 7;                     \
   __asm__ volatile("" : "+r"(x));  \
  }
__attribute__ ((noinline)) unsigned
work (unsigned x)
{
  SPIN (1000000) /* WARM */
  x += 3;
  SPIN (4000000) /* HOT */
  return x;
}
int
main (void)
{
  unsigned x = 1;
  for (int r = 0; r < 100; r++)
    x = work (x);
  return x == 42;
}
