/* The rows of a short section that is a list, with a column for each metric.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/table.h"

#include "util/text.h"

/* Return the weights of the metrics in the row NUMBER, making room for them.  */
static uint64_t *
columns_of (struct table *table, size_t number)
{
  size_t count = table->section->profiles[AFTER]->metrics.count;
  while (table->columns.count < (number + 1) * count)
    VECTOR_PUSH (&table->columns, 0);
  return &table->columns.items[number * count];
}

void
table_count (struct table *table, int side,
	     uint32_t (*row_of) (void *context, const struct total *total),
	     void *context)
{
  const struct profile *profile = table->section->profiles[side];
  VECTOR_FOREACH (total, &profile->totals)
    {
      uint32_t number = row_of (context, total);
      table->ranking.rows.items[number].weights[side] += total->figure.weight;
    }
  if (section_compares (table->section))
    return;
  VECTOR_FOREACH (total, &profile->others)
    columns_of (table, row_of (context, total))[total->metric]
	+= total->figure.weight;
}

static size_t
metric_of (const struct table *table, const struct sheet *sheet)
{
  return (size_t) (sheet->metric
		   - table->section->profiles[AFTER]->metrics.items);
}

void
table_cut (struct table *table, double percent)
{
  const struct section *section = table->section;
  const struct profile *profile = section->profiles[AFTER];
  struct ranking *ranking = &table->ranking;
  ranking_cut (ranking, section_least (section, percent),
	       section_has_min (section) ? SIZE_MAX : section->row_limit);
  if (table->columns.count == 0)
    return;

  uint64_t *rest = columns_of (table, ranking->rows.count);
  for (size_t i = ranking->shown; i < ranking->rows.count; i++)
    for (size_t j = 0; j < profile->metrics.count; j++)
      rest[j] += columns_of (table, ranking->rows.items[i].number)[j];
  VECTOR_FOREACH (metric, &profile->metrics)
    if (metric != profile->metric)
      {
	AUTO_FREE char *name = text_escape (metric_type (metric));
	struct sheet sheet = sheet_for (section->sheet, metric);
	sheet.amount_width = MAX (sheet.amount_width, sheet_columns (name));
	VECTOR_PUSH (&table->sheets, sheet);
      }
}

int
table_heads (const struct table *table, const char *first)
{
  int used = section_heads (table->section, first);
  VECTOR_FOREACH (sheet, &table->sheets)
    {
      AUTO_FREE char *name = text_escape (metric_type (sheet->metric));
      used += sheet_cell (sheet, sheet->amount_width, name);
    }
  return used;
}

int
table_figures (const struct table *table, const struct ranking_row *row)
{
  size_t count = table->section->profiles[AFTER]->metrics.count;
  int used = section_figures (table->section, row->weights);
  VECTOR_FOREACH (sheet, &table->sheets)
    used += sheet_weight (
	sheet, (double) table->columns
		   .items[row->number * count + metric_of (table, sheet)]);
  return used;
}

void
table_finish (const struct table *table, int indent)
{
  const struct ranking *ranking = &table->ranking;
  FILE *stream = table->section->sheet->stream;
  if (ranking->rest_count != 0)
    {
      table_figures (table,
		     &(struct ranking_row){
			 { ranking->rest[BEFORE], ranking->rest[AFTER] },
			 .number = (uint32_t) ranking->rows.count });
      AUTO_FREE char *name = section_rest_name (ranking->rest_count);
      fprintf (stream, "%*s  %s\n", indent, "", name);
    }
  fputc ('\n', stream);
}

void
table_clear (struct table *table)
{
  ranking_clear (&table->ranking);
  free (table->columns.items);
  free (table->sheets.items);
}
