/* The rows of a short section that is a list, with a column for each metric.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H 1

#include "analysis/ranking.h"
#include "report/section.h"

/* Set SECTION and leave the rest zero.  Release it with table_clear.  */
struct table
{
  const struct section *section;
  struct ranking ranking;
  /* For each row, and after table_cut for the rest, the weight of each metric of AFTER.  */
  VECTOR (uint64_t) columns;
  /* Those that get a column, and how they print.  */
  VECTOR (struct sheet) sheets;
};

/* Add the totals of the profile of SIDE.  ROW_OF gives the number of the row of each.  */
extern void table_count (struct table *table, int side,
			 uint32_t (*row_of) (void *context,
					     const struct total *total),
			 void *context);

/* Choose the rows to show: those that have PERCENT of the whole, unless --min says otherwise.  */
extern void table_cut (struct table *table, double percent);

/* Start the line of heads, of which the first is FIRST; or ROW.  Return the columns used.  */
extern int table_heads (const struct table *table, const char *first);
extern int table_figures (const struct table *table,
			  const struct ranking_row *row);

/* End the table with the sum of the rest, whose name stands INDENT columns after the figures.  */
extern void table_finish (const struct table *table, int indent);

extern void table_clear (struct table *table);

#endif
