/* What was seen during a run, and what was not.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/account.h"

#define SUM_LIMIT 4096

void
account_add_to (struct account_row *sum, const struct account_row *row)
{
  sum->processes += row->processes;
  sum->samples += row->samples;
  sum->unplaced_samples += row->unplaced_samples;
  sum->max_frames = MAX (sum->max_frames, row->max_frames);
}

static int
compare_rows (const void *first, const void *second)
{
  const struct account_row *a = first;
  const struct account_row *b = second;
  return COMPARE (b->samples, a->samples) ?: COMPARE (a->pid, b->pid);
}

/* Move the rows past the limit into the sums.  */
static void
trim (struct account *account)
{
  VECTOR_SORT (&account->rows, compare_rows);
  for (; account->rows.count > account->row_limit; account->rows.count--)
    {
      struct account_row row = account->rows.items[account->rows.count - 1];
      if (account->sums.count >= SUM_LIMIT
	  && !intern_has (&account->sum_names, row.name))
	memcpy (row.name, "...", sizeof "...");
      uint32_t index = intern_number (&account->sum_names, row.name);
      if (index == account->sums.count)
	VECTOR_PUSH (&account->sums, row);
      else
	account_add_to (&account->sums.items[index], &row);
    }
}

void
account_add_process (struct account *account, const struct account_row *row)
{
  account->processes++;
  VECTOR_PUSH (&account->rows, *row);
  if (account->rows.count > 2 * account->row_limit)
    trim (account);
}

void
account_sort (struct account *account)
{
  trim (account);
  VECTOR_SORT (&account->sums, compare_rows);
}

void
account_clear (struct account *account)
{
  free (account->rows.items);
  free (account->sums.items);
  intern_clear (&account->sum_names);
}
