/* The rows of the live view.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/board.h"

static void
add_functions (struct board *board, const struct profile *profile,
	       bool inlines)
{
  AUTO (hottest_end) struct hottest hottest;
  hottest_begin (&hottest, profile, inlines);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (hottest.sums[i].total != 0)
      VECTOR_ADD (board, hottest.sums[i].self, hottest.sums[i].total,
		  profile->functions.items[i].name, i,
		  favourites_of (&hottest.callers, i));
}

static void
add_tasks (struct board *board, const struct profile *profile,
	   bool are_threads, bool inlines)
{
  AUTO_FREE struct groups groups = { 0 };
  AUTO (ranking_clear) struct ranking ranking = { 0 };
  AUTO_FREE uint32_t *rows
      = groups_add (&groups, &ranking, profile,
		    are_threads ? GROUP_THREADS : GROUP_PROCESSES);
  VECTOR_FOREACH (total, &profile->totals)
    ranking.rows.items[rows[total->task]].weights[AFTER]
	+= total->figure.weight;
  AUTO (favourites_clear) struct favourites functions = { 0 };
  favourites_add_leaves (&functions, profile, rows, inlines);
  for (uint32_t i = 0; i < groups.count; i++)
    {
      const struct group *group = &groups.items[i];
      uint64_t weight = ranking.rows.items[i].weights[AFTER];
      if (weight != 0)
	VECTOR_ADD (
	    board, weight, weight,
	    (are_threads ? group->thread_name : group->process_name) ?: "?",
	    map_pair (group->pid, group->tid), favourites_of (&functions, i));
    }
}

void
board_make (struct board *board, const struct profile *profile,
	    enum board_kind kind, bool inlines)
{
  board->count = 0;
  if (kind == BOARD_FUNCTIONS)
    add_functions (board, profile, inlines);
  else
    add_tasks (board, profile, kind == BOARD_THREADS, inlines);
}

static int
compare_rows (const void *first, const void *second, void *context)
{
  const struct board_row *a = first;
  const struct board_row *b = second;
  enum board_order order = *(const enum board_order *) context;
  int result = order == ORDER_NAME    ? strcmp (a->name, b->name)
	       : order == ORDER_TOTAL ? COMPARE (b->total, a->total)
				      : 0;
  result = result ?: COMPARE (b->self, a->self);
  return (result ?: COMPARE (b->total, a->total)) ?: COMPARE (a->key, b->key);
}

void
board_sort (struct board *board, enum board_order order)
{
  if (board->count > 1)
    qsort_r (board->items, board->count, sizeof *board->items, compare_rows,
	     &order);
}
