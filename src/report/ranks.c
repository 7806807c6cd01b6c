/* The tables of a report that compare the ranks of a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/ranks.h"

#include "analysis/spread.h"

#define RANK_WIDTH 6

static void
print_row (const struct sheet *sheet, const struct spread *spread,
	   size_t rank_count, const char *name, const char *object)
{
  int used = sheet_weight (sheet, (double) spread->least);
  used += sheet_weight (sheet, (double) spread->sum / (double) rank_count);
  used += sheet_weight (sheet, (double) spread->greatest);
  used += sheet_figure (sheet, RANK_WIDTH, "%" PRId32, spread->least_rank);
  used += sheet_figure (sheet, RANK_WIDTH, "%" PRId32, spread->greatest_rank);
  used += sheet_cell (sheet, 1, "");
  sheet_name (sheet, used, name, object, "");
}

static void
print_table (const struct sheet *sheet, const struct view *view,
	     const struct spread *spreads, size_t rank_count)
{
  uint32_t count = (uint32_t) view->graph.profile->functions.count;
  AUTO_FREE struct view_keys rows = { 0 };
  for (uint32_t i = 0; i < count; i++)
    if (spreads[i].sum != 0 && view->entries[i].is_chosen)
      view_add_key (view, &rows, i, i, (double) spreads[i].greatest,
		    spreads[i].sum);
  view_sort (&rows);

  sheet_cell (sheet, sheet->amount_width, _ ("least"));
  sheet_cell (sheet, sheet->amount_width, _ ("mean"));
  sheet_cell (sheet, sheet->amount_width, _ ("greatest"));
  sheet_cell (sheet, RANK_WIDTH, _ ("low"));
  sheet_cell (sheet, RANK_WIDTH, _ ("high"));
  fprintf (sheet->stream, "  %s\n", _ ("name"));
  print_row (sheet, &spreads[count], rank_count, _ ("<all functions>"), NULL);
  VECTOR_FOREACH (row, &rows)
    print_row (sheet, &spreads[row->index], rank_count,
	       view->entries[row->index].name, view_object (view, row->index));
  fputc ('\n', sheet->stream);
}

void
ranks_print (const struct sheet *sheet, const struct view *view)
{
  struct spreads spreads;
  if (!spread_begin (&spreads, view->graph.profile, view->options->inlines))
    return;
  size_t count = spreads.ranks.count;
  sheet_note (sheet, _ ("Self %s over %zu ranks:"), sheet_unit (sheet), count);
  print_table (sheet, view, spreads.self, count);
  sheet_note (sheet,
	      _ ("Low and high are the ranks that spent least and most."));
  if (spreads.rankless_weight != 0)
    sheet_note (sheet, _ ("%s %s of no known rank are left out."),
		sheet_amount (sheet, (double) spreads.rankless_weight).text,
		sheet_unit (sheet));
  if (!view->graph.profile->is_flat)
    {
      sheet_note (sheet, _ ("Total %s over %zu ranks, callees included:"),
		  sheet_unit (sheet), count);
      print_table (sheet, view, spreads.total, count);
    }
  spread_end (&spreads);
}
