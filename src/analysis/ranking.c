/* Things that share the weight of a profile, the heaviest first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/ranking.h"

#include "util/sort.h"

uint32_t
ranking_find (struct ranking *ranking, const void *key, size_t size,
	      bool *is_new)
{
  uint32_t number = intern_add (&ranking->keys, key, size);
  *is_new = number == ranking->rows.count;
  if (*is_new)
    VECTOR_ADD (&ranking->rows, .number = number);
  return number;
}

void
ranking_cut (struct ranking *ranking, uint64_t least, size_t limit)
{
  size_t count = ranking->rows.count;
  AUTO_FREE struct ranking_row *rows = ranking->rows.items;
  AUTO_FREE struct sort_pair *order = xcalloc (count, sizeof *order);
  for (size_t i = 0; i < count; i++)
    order[i] = (struct sort_pair){
      rows[i].is_hidden ? UINT64_MAX : ~difference_size (rows[i].weights), i
    };
  sort_by_key (order, count, sizeof *order);

  memset (&ranking->rows, 0, sizeof ranking->rows);
  for (size_t i = 0; i < count; i++)
    {
      const struct ranking_row *row = &rows[order[i].index];
      VECTOR_PUSH (&ranking->rows, *row);
      if (i < limit && ~order[i].key >= MAX (least, 1))
	ranking->shown++;
      else if (difference_size (row->weights) != 0)
	{
	  ranking->rest_count++;
	  ranking->rest[BEFORE] += row->weights[BEFORE];
	  ranking->rest[AFTER] += row->weights[AFTER];
	}
    }
}

void
ranking_clear (struct ranking *ranking)
{
  free (ranking->rows.items);
  intern_clear (&ranking->keys);
}
