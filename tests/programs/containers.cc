/* Much inlined code, and much time in malloc.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <algorithm>
#include <ctime>
#include <map>
#include <string>
#include <vector>

static std::size_t
count_words (unsigned seed)
{
  std::map<std::string, std::vector<unsigned> > places;
  for (unsigned i = 0; i < 2000; i++)
    {
      seed = seed * 1103515245U + 1;
      places["a long enough word " + std::to_string (seed >> 23)].push_back (
	  seed);
    }
  for (auto &entry : places)
    std::sort (entry.second.begin (), entry.second.end (),
	       [] (unsigned a, unsigned b) { return a % 1000 < b % 1000; });
  return places.size ();
}

int
main ()
{
  std::size_t sum = 0;
  for (unsigned seed = 0; std::clock () < CLOCKS_PER_SEC / 2; seed++)
    sum += count_words (seed);
  return sum == 0;
}
