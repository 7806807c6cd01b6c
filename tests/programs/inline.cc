/* Templates and inlining. Build: g++ -O2 -g inline.cc -o inline
 * Right answer: Pipeline<unsigned>::run holds ~100% physically; by inlined frame it is
 *   Mix<3>::apply 75% and Mix<1>::apply 25%. gcc names the symbol ...run...isra.0/.constprop.0. */
namespace
{
template <int N> struct Mix
{
  __attribute__ ((always_inline)) static inline unsigned
  apply (unsigned x)
  {
    for (unsigned i = 0; i < N * 1000000u; i++)
      {
	x = x * (1103515245u + 2 * N) + 1;
	x ^= x >> 7;
	asm volatile("" : "+r"(x));
      }
    return x;
  }
};
template <class T> struct Pipeline
{
  T seed;
  __attribute__ ((noinline)) T
  run (T x) const
  {
    return Mix<1>::apply (Mix<3>::apply (x + seed));
  }
};
}
int
main (int argc, char **)
{
  Pipeline<unsigned> p{ (unsigned) argc };
  unsigned x = 1;
  for (int r = 0; r < 120; r++)
    x = p.run (x);
  return x == 42;
}
