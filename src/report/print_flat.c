/* The flat profile of a report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/print_flat.h"

#include "analysis/paths.h"
#include "profile/metric.h"
#include "report/section.h"
#include "util/alloc.h"
#include "util/log.h"
#include "util/text.h"

#define PERCENT_WIDTH 6
#define CUMULATIVE_WIDTH 10
#define PER_CALL_WIDTH 8
#define PATH_ROWS 10

/* The widest column of objects, on a terminal and elsewhere.  */
#define OBJECT_WIDTH 12
#define PIPED_OBJECT_WIDTH 24

/* A terminal this wide has room for the latter.  */
#define WIDE_TERMINAL 120

struct table
{
  const struct sheet *sheet;
  const struct view *view;
  struct view_keys rows;
  /* Those below --min: how many, and their self weight.  */
  size_t rest_count;
  uint64_t rest_weight;
  int cumulative_width;
  int calls_width;
  /* Zero for no such column.  */
  int object_width;
  /* What one unit in the columns of time per call weighs, and its name.  */
  double per_call_weight;
  const char *per_call_unit;
  /* For each of the view's columns, how it prints amounts, and its safe name.  */
  struct sheet sheets[PROFILE_METRIC_LIMIT];
  char *names[PROFILE_METRIC_LIMIT];
};

static void
choose_rows (struct table *table)
{
  const struct view *view = table->view;
  const struct graph *graph = &view->graph;
  for (uint32_t i = 0; i < graph->profile->functions.count; i++)
    {
      const struct graph_entry *entry = &graph->entries.items[i];
      uint64_t calls = graph->kind == GRAPH_CALLS ? entry->count : 0;
      bool is_asked_for
	  = (view->options->unused || view->options->only.count != 0)
	    && object_is_code (profile_object_of (graph->profile, i));
      if (view->entries[i].is_chosen
	  && (entry->own != 0 || calls != 0 || is_asked_for
	      || view->entries[i].has_column))
	view_add_key (view, &table->rows, i, i, (double) entry->own,
		      graph->kind == GRAPH_STACKS ? (uint64_t) entry->children
						  : calls);
    }
  view_sort (&table->rows);
  for (; table->rows.count != 0
	 && table->rows.items[table->rows.count - 1].weight < view->least;
       table->rest_count++)
    table->rest_weight
	+= graph->entries.items[table->rows.items[--table->rows.count].index]
	       .own;
}

static void
measure_columns (struct table *table)
{
  const struct view *view = table->view;
  double longest_call = 0;
  uint64_t most_calls = 0;
  VECTOR_FOREACH (row, &table->rows)
    {
      uint32_t index = row->index;
      uint64_t calls = view->graph.entries.items[index].count;
      const char *object = view->entries[index].object;
      table->object_width
	  = MAX (table->object_width, sheet_columns (object ?: ""));
      if (calls != 0
	  && graph_total (&view->graph, index) / (double) calls > longest_call)
	longest_call = graph_total (&view->graph, index) / (double) calls;
      most_calls = MAX (calls, most_calls);
    }
  if (table->object_width != 0
      && table->object_width < sheet_columns (_ ("object")))
    table->object_width = sheet_columns (_ ("object"));
  int most = table->sheet->width != 0 && table->sheet->width < WIDE_TERMINAL
		 ? OBJECT_WIDTH
		 : PIPED_OBJECT_WIDTH;
  table->object_width = MIN (table->object_width, most);
  table->calls_width = 8;
  for (; most_calls >= 100000000; most_calls /= 10)
    table->calls_width++;
  table->cumulative_width = MAX (table->sheet->amount_width, CUMULATIVE_WIDTH);

  static const char *const units[]
      = { N_ ("ns/call"), N_ ("us/call"), N_ ("ms/call"), N_ ("s/call") };
  size_t unit = 0;
  for (table->per_call_weight = 1;
       metric_is_time (table->sheet->metric) && unit + 1 < COUNT_OF (units)
       && longest_call >= 1000 * table->per_call_weight;
       unit++)
    table->per_call_weight *= 1000;
  table->per_call_unit
      = metric_is_time (table->sheet->metric) ? _ (units[unit]) : _ ("/call");
}

static void
measure_metrics (struct table *table)
{
  for (size_t i = 0; i < table->view->columns.count; i++)
    {
      const struct metric *metric = table->view->columns.items[i].metric;
      struct sheet *sheet = &table->sheets[i];
      *sheet = sheet_for (table->sheet, metric);
      table->names[i] = text_escape (metric_type (metric));
      sheet->amount_width
	  = MAX (sheet->amount_width, sheet_columns (table->names[i]));
      sheet->amount_width
	  = MAX (sheet->amount_width, sheet_columns (sheet_unit (sheet)));
    }
}

static void
print_heads (const struct table *table)
{
  const struct sheet *sheet = table->sheet;
  const char *unit = sheet_unit (sheet);
  for (int line = 0; line < 2; line++)
    {
      sheet_cell (sheet, PERCENT_WIDTH,
		  line == 0			   ? "%"
		  : metric_is_time (sheet->metric) ? _ ("time")
						   : unit);
      sheet_cell (sheet, table->cumulative_width,
		  line == 0 ? _ ("cumulative") : unit);
      sheet_cell (sheet, sheet->amount_width, line == 0 ? _ ("self") : unit);
      if (table->view->graph.kind == GRAPH_CALLS)
	{
	  sheet_cell (sheet, table->calls_width, line == 0 ? "" : _ ("calls"));
	  sheet_cell (sheet, PER_CALL_WIDTH,
		      line == 0 ? _ ("self") : table->per_call_unit);
	  sheet_cell (sheet, PER_CALL_WIDTH,
		      line == 0 ? _ ("total") : table->per_call_unit);
	}
      else if (table->view->graph.kind == GRAPH_STACKS)
	sheet_cell (sheet, sheet->amount_width,
		    line == 0 ? _ ("total") : unit);
      for (size_t i = 0; i < table->view->columns.count; i++)
	sheet_cell (sheet, table->sheets[i].amount_width,
		    line == 0 ? table->names[i]
			      : sheet_unit (&table->sheets[i]));
      fputc (line == 0 ? '\n' : ' ', sheet->stream);
    }
  if (table->object_width != 0)
    sheet_cell (sheet, -table->object_width, _ ("object"));
  fprintf (sheet->stream, " %s\n", _ ("name"));
}

static int
print_calls (const struct table *table, const struct graph_entry *entry)
{
  const struct sheet *sheet = table->sheet;
  if (entry->count == 0)
    return sheet_cell (sheet, table->calls_width + 2 * (PER_CALL_WIDTH + 1),
		       "");
  double scale = (double) entry->count * table->per_call_weight;
  int used = sheet_cell (sheet, table->calls_width,
			 sheet_count ("", entry->count, "").text);
  used += sheet_number (sheet, PER_CALL_WIDTH, entry->self / scale, 2, "");
  return used
	 + sheet_number (sheet, PER_CALL_WIDTH,
			 (entry->self + entry->children) / scale, 2, "");
}

/* Where a library's name is too long for the terminal, its version goes first.  */
static int
print_object (const struct table *table, const char *name)
{
  const char *suffix = strstr (name, ".so");
  if (table->sheet->width == 0 || sheet_columns (name) <= table->object_width)
    return sheet_cell (table->sheet, -table->object_width, name);
  AUTO_FREE char *stem = xstrndup (name, suffix != NULL && suffix != name
					     ? (size_t) (suffix - name)
					     : strlen (name));
  AUTO_FREE char *shorter = sheet_shorten (stem, table->object_width);
  return sheet_cell (table->sheet, -table->object_width, shorter);
}

static int
print_self (const struct table *table, uint64_t self, uint64_t cumulative)
{
  const struct sheet *sheet = table->sheet;
  int used = sheet_number (
      sheet, PERCENT_WIDTH,
      percent_of (self, table->view->graph.profile->metric->weight), 2, "");
  used += sheet_cell (sheet, table->cumulative_width,
		      sheet_amount (sheet, (double) cumulative).text);
  return used + sheet_weight (sheet, (double) self);
}

static void
print_rest (const struct table *table, uint64_t cumulative)
{
  print_self (table, table->rest_weight, cumulative + table->rest_weight);
  AUTO_FREE char *name = section_rest_name (table->rest_count);
  fprintf (table->sheet->stream, "  %s\n", name);
}

static void
print_row (const struct table *table, uint32_t index, uint64_t cumulative)
{
  const struct sheet *sheet = table->sheet;
  const struct graph *graph = &table->view->graph;
  const struct graph_entry *entry = &graph->entries.items[index];
  const struct view_entry *shown = &table->view->entries[index];
  int used = print_self (table, entry->own, cumulative);
  if (graph->kind == GRAPH_CALLS)
    used += print_calls (table, entry);
  else if (graph->kind == GRAPH_STACKS)
    used += sheet_weight (sheet, graph_total (graph, index));
  for (size_t i = 0; i < table->view->columns.count; i++)
    used += sheet_weight (
	&table->sheets[i],
	(double) table->view->columns.items[i].self[index].weight);
  used += sheet_cell (sheet, 0, "");
  if (table->object_width != 0)
    used += print_object (table, shown->object ?: "-");
  used += sheet_cell (sheet, 0, "");
  sheet_name (sheet, used, shown->name, NULL, "");
}

void
print_scale (const struct sheet *sheet, const struct metric *metric)
{
  if (metric->weight == 0)
    {
      sheet_note (sheet, _ ("There are no samples."));
      return;
    }
  AUTO_FREE char *scale
      = !metric_is_time (metric)
	    ? xasprintf (_ ("The event is %s."), metric->name)
	: metric_is_elapsed (metric) && !metric_has_counts (metric)
	    ? xstrdup (strcmp (metric->name, METRIC_WALL) == 0
			   ? _ ("The time is wall time, on a CPU or not, "
				"summed over threads.")
			   : _ ("The time is that spent off the CPU, summed "
				"over threads."))
	: metric->unit != UNIT_CPU_NANOSECONDS ? xasprintf (
	      _ ("The time is that of %s, not CPU time."), metric->name)
	: metric->period != 0
	    ? xasprintf (_ ("Each sample counts as %.4g seconds."),
			 (double) metric->period / 1e9)
	    : xstrdup (_ ("Samples differ in length."));
  if (!metric_has_counts (metric))
    sheet_note (sheet, _ ("%s In all: %s %s."), scale,
		sheet_amount (sheet, (double) metric->weight).text,
		sheet_unit (sheet));
  else
    sheet_note (sheet,
		ngettext ("%s In all: %s %s, %" PRIu64 " sample.",
			  "%s In all: %s %s, %" PRIu64 " samples.",
			  (unsigned long) metric->samples),
		scale, sheet_amount (sheet, (double) metric->weight).text,
		sheet_unit (sheet), metric->samples);
}

static void
print_legend (const struct sheet *sheet, const struct view *view)
{
  sheet_note (
      sheet, "%s %s%s",
      /* xgettext:no-c-format */
      _ ("Self is what was spent in the function's own code, % is that as a "
	 "share of all, and cumulative adds the rows above."),
      view->graph.kind == GRAPH_STACKS
	  ? _ ("Total includes all that it called.")
      : view->graph.kind == GRAPH_CALLS
	  ? _ ("Calls leaves out those from the function itself; total "
	       "includes its share of what it called.")
	  : "",
      view->options->only.count + view->options->exclude.count != 0
	  ? _ (" Functions that are left out still count in the shares.")
	  : "");
  if (view->columns.count != 0)
    sheet_note (sheet, _ ("The columns named after metrics give self in each; "
			  "--metric chooses the one for the rest."));
}

static void
print_paths (const struct sheet *sheet, const struct view *view)
{
  const struct metric *metric = view->graph.profile->metric;
  AUTO (paths_end) struct paths paths;
  paths_begin (&paths, view->graph.profile, view->options->inlines);
  if (paths.count == 0)
    return;
  fputs (metric_is_time (metric) ? "Longest waits:\n\n"
				 : "Most frequent stacks:\n\n",
	 sheet->stream);
  for (size_t i = 0; i < paths.count && i < PATH_ROWS; i++)
    {
      const struct path *path = &paths.items[i];
      sheet_number (sheet, PERCENT_WIDTH + 1,
		    percent_of (path->weight, metric->weight), 2, "%");
      sheet_weight (sheet, (double) path->weight);
      fputs ("  ", sheet->stream);
      text_print (sheet->stream, path->text);
      fputc ('\n', sheet->stream);
    }
  fputc ('\n', sheet->stream);
}

static void
print_blocks (const struct sheet *sheet, const struct view *view)
{
  const struct profile *profile = view->graph.profile;
  AUTO_FREE struct view_keys rows = { 0 };
  for (uint32_t i = 0; i < profile->blocks.count; i++)
    {
      const struct block *block = &profile->blocks.items[i];
      uint32_t function = profile_real_function (profile, block->location);
      if (!view->entries[function].is_excluded
	  && (view->options->only.count == 0
	      || view->entries[function].is_chosen))
	view_add_key (view, &rows, i, function, (double) block->count,
		      ~profile->locations.items[block->location].vaddr);
    }
  view_sort (&rows);

  fprintf (sheet->stream, "%s\n\n", _ ("Basic blocks:"));
  sheet_cell (sheet, 16, _ ("executions"));
  sheet_cell (sheet, 12, _ ("address"));
  fprintf (sheet->stream, "  %s\n", _ ("name"));
  VECTOR_FOREACH (row, &rows)
    {
      const struct block *block = &profile->blocks.items[row->index];
      uint32_t function = profile_real_function (profile, block->location);
      int used = sheet_figure (sheet, 16, "%" PRIu64, block->count);
      used += sheet_figure (sheet, 12, "0x%" PRIx64,
			    profile->locations.items[block->location].vaddr);
      used += sheet_cell (sheet, 1, "");
      sheet_name (sheet, used, view->entries[function].name,
		  view_object (view, function), "");
    }
  fputc ('\n', sheet->stream);
}

void
print_flat (struct sheet *sheet, const struct view *view)
{
  const struct profile *profile = view->graph.profile;
  struct table table = { .sheet = sheet, .view = view };
  choose_rows (&table);
  measure_columns (&table);
  measure_metrics (&table);

  /* Scripts search for the headings of sections, so they are not translated.  */
  fputs ("Flat profile:\n\n", sheet->stream);
  print_scale (sheet, profile->metric);
  if (table.rows.count + table.rest_count != 0)
    {
      print_heads (&table);
      uint64_t cumulative = 0;
      VECTOR_FOREACH (row, &table.rows)
	{
	  cumulative += view->graph.entries.items[row->index].own;
	  print_row (&table, row->index, cumulative);
	}
      if (table.rest_count != 0)
	print_rest (&table, cumulative);
      fputc ('\n', sheet->stream);
      if (sheet_wants_legend (sheet, LEGEND_FLAT))
	print_legend (sheet, view);
      if (view->graph.cut_weight != 0)
	sheet_note (
	    sheet,
	    _ ("Totals may be too low: %.1f%% of the stacks lack "
	       "outer frames."),
	    percent_of (view->graph.cut_weight, profile->metric->weight));
    }
  free (table.rows.items);
  for (size_t i = 0; i < view->columns.count; i++)
    free (table.names[i]);
  print_paths (sheet, view);

  log_trace (TRACE_BLOCKS, "the profile has %zu basic blocks",
	     profile->blocks.count);
  if (profile->blocks.count != 0)
    print_blocks (sheet, view);
}
