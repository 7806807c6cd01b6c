/* Things that share the weight of a profile, the heaviest first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_RANKING_H
#define ANALYSIS_RANKING_H 1

#include "analysis/difference.h"

struct ranking_row
{
  /* By BEFORE and AFTER.  */
  uint64_t weights[2];
  /* Rows are numbered as they come.  */
  uint32_t number;
  bool is_hidden;
};

/* All zeros is an empty one.  Release it with ranking_clear.  */
struct ranking
{
  VECTOR (struct ranking_row) rows;
  struct intern keys;

  /* After ranking_cut: how many ROWS are to be shown, and how many others have what weights.  */
  size_t shown;
  size_t rest_count;
  uint64_t rest[2];
};

/* Return the number of the row for the SIZE bytes of KEY, and set *IS_NEW.  Until ranking_cut that
   is its index.  */
extern uint32_t ranking_find (struct ranking *ranking, const void *key,
			      size_t size, bool *is_new);

/* Sort the rows, and show at most LIMIT that have at least the weight LEAST.  */
extern void ranking_cut (struct ranking *ranking, uint64_t least,
			 size_t limit);

extern void ranking_clear (struct ranking *ranking);

#endif
