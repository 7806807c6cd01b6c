/* A call graph for -pg: a cycle, direct recursion, a shared helper, a static
 * function, and one that is never called.
 * Build: gcc -O1 -g -pg -fno-inline -falign-functions=32 cycle.c -o cycle
 * Right answer: main calls ping 3 times and other calls pong once; ping is called 18 times in
 *   all and pong 16; helper 41 times; descend once, and 9 times by itself. */
#include "burn.h"

void ping (int depth);

static OWN_FRAME void
helper (void)
{
  burn (0.003);
}

OWN_FRAME void
pong (int depth)
{
  burn (0.004);
  helper ();
  if (depth > 0)
    ping (depth - 1);
}

OWN_FRAME void
ping (int depth)
{
  burn (0.006);
  helper ();
  if (depth > 0)
    pong (depth - 1);
}

OWN_FRAME int
descend (int depth)
{
  burn (0.005);
  if (depth < 7)
    helper ();
  return depth > 0 ? 1 + descend (depth - 1) : 0;
}

OWN_FRAME void
other (void)
{
  pong (6);
}

OWN_FRAME void
never_called (void)
{
  other ();
}

int
main (int argc, char **argv)
{
  for (int i = 0; i < 3; i++)
    ping (8);
  other ();
  if (argc > 5)
    never_called ();
  return descend (9) != 9;
}
