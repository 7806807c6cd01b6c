/* Not run, but compiled: a few seconds of work for cc1plus.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

template <int N> struct Key
{
  int value;
  bool
  operator<(const Key &other) const
  {
    return value < other.value;
  }
};

template <int N>
std::size_t
tally (int seed)
{
  std::map<Key<N>, std::vector<Key<N> > > groups;
  std::unordered_map<std::string, Key<N> > names;
  for (int i = 0; i < seed; i++)
    {
      groups[{ i % 7 }].push_back ({ i });
      names[std::to_string (i)] = { i };
    }
  for (auto &group : groups)
    std::stable_sort (group.second.begin (), group.second.end ());
  return groups.size () + names.size ();
}

std::size_t (*tallies[]) (int) = { tally<1>, tally<2>, tally<3>, tally<4>,
				   tally<5>, tally<6>, tally<7>, tally<8> };
