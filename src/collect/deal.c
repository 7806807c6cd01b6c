/* Which of the waits without a stack each sampled stack stands for.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/deal.h"

#include "util/sort.h"

struct claim
{
  uint64_t time;
  uint64_t ns;
  struct deal_hand *hand;
};

struct claims
{
  VECTOR (struct claim);
};

static void
add_claims (struct claims *claims, struct deal_hand *hand)
{
  uint64_t whole = series_sum (hand->seen, STRETCH_ALL).weight;
  uint64_t passed = 0;
  SERIES_FOREACH (each, hand->seen)
    {
      uint64_t before = figure_share (hand->ns, passed, whole);
      passed += each.moment.figure.weight;
      VECTOR_ADD (claims, each.moment.stretch.from,
		  figure_share (hand->ns, passed, whole) - before, hand);
    }
}

void
deal_in_order (struct times *times, const struct series *missed,
	       struct deal_hand *hands, size_t count)
{
  AUTO_FREE struct claims claims = { 0 };
  AUTO_FREE VECTOR (struct moment) moments = { 0 };
  for (size_t i = 0; i < count; i++)
    add_claims (&claims, &hands[i]);
  SERIES_FOREACH (each, missed)
    VECTOR_PUSH (&moments, each.moment);
  SORT_VECTOR (&claims);
  SORT_VECTOR (&moments);

  size_t next = 0;
  VECTOR_FOREACH (claim, &claims)
    while (claim->ns != 0 && next < moments.count)
      {
	struct moment *moment = &moments.items[next];
	uint64_t ns = MIN (claim->ns, moment->figure.weight);
	times_add (times, &claim->hand->got,
		   (struct moment){ moment->stretch, .figure.weight = ns });
	claim->ns -= ns;
	next += (moment->figure.weight -= ns) == 0;
      }
}
