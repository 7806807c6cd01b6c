/* The call graph of a report, and its index.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/print_graph.h"

#include "report/section.h"
#include "util/alloc.h"
#include "util/log.h"

#define INDEX_WIDTH 6
#define PERCENT_WIDTH 6
#define SHARE_WIDTH 7
#define INDENT 4
#define PIPE_WIDTH 80

struct printer
{
  const struct sheet *sheet;
  const struct view *view;
  const struct graph *graph;
  /* Of each half of the column "called".  */
  int calls_width;
  int index_width;
  /* The entry being printed.  */
  uint32_t entry;
  struct view_keys lines;
  /* The sum of the lines that are below --min, and their number.  */
  struct graph_edge rest;
  size_t rest_count;
};

/* The figures on one line.  */
struct figures
{
  bool has_times;
  double self;
  double children;
  /* The column "called": COUNT, and OTHER after the SIGN unless that is NUL.  */
  bool has_count;
  uint64_t count;
  char sign;
  uint64_t other;
  /* For graphs without calls, a word for the column "share", or NULL.  */
  const char *remark;
};

static int
print_figures (const struct printer *printer, const struct figures *figures)
{
  const struct sheet *sheet = printer->sheet;
  int used;
  if (figures->has_times)
    {
      used = sheet_weight (sheet, figures->self);
      used += sheet_weight (sheet, figures->children);
    }
  else
    used = sheet_cell (sheet, 2 * sheet->amount_width + 1, "");

  double total = graph_total (printer->graph, printer->entry);
  if (printer->graph->kind != GRAPH_CALLS && figures->remark != NULL)
    return used + sheet_cell (sheet, SHARE_WIDTH, figures->remark);
  if (printer->graph->kind != GRAPH_CALLS)
    return used
	   + sheet_number (
	       sheet, SHARE_WIDTH,
	       percent_of (figures->self + figures->children, total), 1, "%");

  int width = printer->calls_width;
  if (!figures->has_count)
    return used + sheet_cell (sheet, 2 * width + 1, "");
  const char sign[] = { figures->sign, 0 };
  used += sheet_cell (sheet, width, sheet_count ("", figures->count, "").text);
  if (figures->sign == 0)
    return used + sheet_cell (sheet, width, "");
  struct sheet_text other = sheet_count (sign, figures->other, "");
  int size = (int) strlen (other.text);
  fputs (other.text, sheet->stream);
  used += size;
  return size > width ? used : used + sheet_cell (sheet, width - size, "");
}

/* Only a function of another object than the entry's has that named again.  */
static void
print_name (const struct printer *printer, int used, uint32_t index,
	    bool is_own_line)
{
  const struct view *view = printer->view;
  const struct view_entry *shown = &view->entries[index];
  uint32_t cycle = printer->graph->entries.items[index].cycle;
  char tail[2 * sizeof (struct sheet_text)] = "";
  char *end = tail;
  if (cycle != PROFILE_NONE)
    end = stpcpy (stpcpy (end, " "), view->entries[cycle].name);
  if (shown->number != 0)
    stpcpy (end, sheet_count (" [", shown->number, "]").text);

  AUTO_FREE char *whole
      = graph_is_cycle (printer->graph, index)
	    ? xasprintf (_ ("<cycle %" PRIu32 " as a whole>"),
			 graph_cycle_number (printer->graph, index))
	    : NULL;
  bool names_object
      = is_own_line || shown->object != view->entries[printer->entry].object;
  sheet_name (printer->sheet, used, whole ?: shown->name,
	      names_object ? view_object (view, index) : NULL, tail);
}

/* Print a line above or below the entry's own, up to its name.  */
static int
start_line (const struct printer *printer, const struct figures *figures)
{
  int used
      = sheet_cell (printer->sheet, printer->index_width + PERCENT_WIDTH, "");
  used += print_figures (printer, figures);
  return used + sheet_cell (printer->sheet, INDENT, "");
}

static struct figures
figures_of_edge (const struct graph *graph, const struct graph_edge *edge)
{
  struct figures figures = { .has_count = true, .count = edge->count };
  if (graph_is_inner (graph, edge)
      && (graph->kind != GRAPH_STACKS || edge->is_static))
    {
      figures.remark = edge->is_static ? _ ("static") : "";
      return figures;
    }
  figures.has_times = true;
  figures.self = edge->self;
  figures.children = edge->children;
  figures.sign = '/';
  figures.other
      = graph->entries.items[graph_whole (graph, edge->callee)].count;
  figures.remark = edge->is_static ? _ ("static") : NULL;
  return figures;
}

/* Add the edges of FUNCTION from its callers, or else to its callees.  */
static void
gather_edges (struct printer *printer, uint32_t function, bool callers)
{
  const struct graph *graph = printer->graph;
  const struct graph_entry *entry = &graph->entries.items[function];
  for (uint32_t i
       = callers ? entry->first_from_caller : entry->first_to_callee;
       i != PROFILE_NONE;)
    {
      const struct graph_edge *edge = &graph->edges.items[i];
      uint32_t other = callers ? edge->caller : edge->callee;

      /* Recursion goes furthest from the entry's own line.  */
      double weight
	  = graph_is_inner (graph, edge) ? -1 : edge->self + edge->children;
      bool is_listed = !printer->view->entries[other].is_excluded;
      if (is_listed && weight >= 0 && weight < printer->view->least)
	{
	  printer->rest.self += edge->self;
	  printer->rest.children += edge->children;
	  printer->rest_count++;
	}
      else if (is_listed)
	view_add_key (printer->view, &printer->lines, i, other, weight,
		      edge->count);
      i = callers ? edge->next_of_callee : edge->next_of_caller;
    }
}

static void
print_rest (const struct printer *printer)
{
  if (printer->rest_count == 0)
    return;
  struct figures figures
      = { true, printer->rest.self, .children = printer->rest.children };
  AUTO_FREE char *name = section_rest_name (printer->rest_count);
  sheet_name (printer->sheet, start_line (printer, &figures), name, NULL, "");
}

/* The largest callers and callees lie next to the entry's own line.  */
static void
print_edges (struct printer *printer, bool callers)
{
  const struct graph *graph = printer->graph;
  printer->lines.count = printer->rest_count = 0;
  printer->rest = (struct graph_edge){ 0 };
  gather_edges (printer, printer->entry, callers);
  view_sort (&printer->lines);
  if (callers)
    print_rest (printer);
  size_t count = printer->lines.count;
  for (size_t i = 0; i < count; i++)
    {
      const struct view_key *key
	  = &printer->lines.items[callers ? count - 1 - i : i];
      const struct graph_edge *edge = &graph->edges.items[key->index];
      if (log_traces (TRACE_ARC_ORDER))
	log_trace (TRACE_ARC_ORDER,
		   "%s %zu of %s: %s -> %s, weight %.0f, count %" PRIu64,
		   callers ? "caller" : "callee", i + 1,
		   graph_name (graph, printer->entry),
		   graph_name (graph, edge->caller),
		   graph_name (graph, edge->callee),
		   edge->self + edge->children, edge->count);
      struct figures figures = figures_of_edge (graph, edge);

      /* These times are those of the whole cycle.  */
      uint32_t cycle = graph->entries.items[printer->entry].cycle;
      struct sheet_text share;
      if (callers && cycle != PROFILE_NONE && figures.remark == NULL)
	{
	  share = sheet_decimal (printer->sheet,
				 percent_of (figures.self + figures.children,
					     graph_total (graph, cycle)),
				 1, "%");
	  figures.remark = share.text;
	}
      print_name (printer, start_line (printer, &figures),
		  callers ? edge->caller : edge->callee, false);
    }
  if (!callers)
    print_rest (printer);
}

static struct figures
figures_of_entry (const struct graph_entry *entry)
{
  return (struct figures){ .has_times = true,
			   .self = entry->self,
			   .children = entry->children,
			   .has_count = entry->count + entry->inner_count != 0,
			   .count = entry->count,
			   .sign = entry->inner_count != 0 ? '+' : '\0',
			   .other = entry->inner_count };
}

static void
print_members (struct printer *printer)
{
  const struct graph_entry *entries = printer->graph->entries.items;
  printer->lines.count = 0;
  for (uint32_t i = entries[printer->entry].next_member; i != PROFILE_NONE;
       i = entries[i].next_member)
    if (!printer->view->entries[i].is_excluded)
      view_add_key (printer->view, &printer->lines, i, i,
		    graph_total (printer->graph, i), entries[i].count);
  view_sort (&printer->lines);
  VECTOR_FOREACH (line, &printer->lines)
    {
      struct figures figures = figures_of_entry (&entries[line->index]);
      print_name (printer, start_line (printer, &figures), line->index, false);
    }
}

static void
print_missing_callers (const struct printer *printer)
{
  const struct graph_entry *entry
      = &printer->graph->entries.items[printer->entry];
  struct figures figures
      = { true, entry->self * entry->unexplained,
	  .children = entry->children * entry->unexplained };
  if (entry->first_from_caller == PROFILE_NONE
      && !graph_is_cycle (printer->graph, printer->entry))
    sheet_name (printer->sheet,
		start_line (printer, &(struct figures){ .remark = "" }),
		_ ("<spontaneous>"), NULL, "");
  else if (entry->unexplained != 0)
    sheet_name (printer->sheet, start_line (printer, &figures),
		_ ("<unknown callers>"), NULL, "");
}

static void
print_entry (struct printer *printer)
{
  const struct sheet *sheet = printer->sheet;
  const struct graph *graph = printer->graph;
  print_missing_callers (printer);
  print_edges (printer, true);

  struct sheet_text number
      = sheet_count ("[", printer->view->entries[printer->entry].number, "]");
  double percent = percent_of (graph_total (graph, printer->entry),
			       graph->profile->metric->weight);
  int used = (int) strlen (number.text);
  fputs (number.text, sheet->stream);
  used += sheet_number (sheet, printer->index_width - used + PERCENT_WIDTH,
			percent, 1, "");
  struct figures figures
      = figures_of_entry (&graph->entries.items[printer->entry]);
  figures.remark = "";
  used += print_figures (printer, &figures);
  used += sheet_cell (sheet, 0, "");
  print_name (printer, used, printer->entry, true);

  if (graph_is_cycle (graph, printer->entry))
    print_members (printer);
  else
    print_edges (printer, false);
  fputs ("-----------------------------------------------\n", sheet->stream);
}

/* Say where the figures come from, and so how far to trust them.  */
static void
print_basis (const struct sheet *sheet, const struct graph *graph,
	     bool is_first)
{
  if (graph->cut_weight != 0)
    sheet_note (
	sheet,
	_ ("The stacks of %.1f%% of the samples lack outer frames, so the "
	   "totals of those are too low by up to that much. An entry in "
	   "brackets stands for them."),
	percent_of (graph->cut_weight, graph->profile->metric->weight));
  if (!is_first)
    return;
  if (graph->kind == GRAPH_CALLS)
    sheet_note (
	sheet,
	_ ("Time is shared among callers by their number of calls, as if "
	   "all calls of a function cost the same."));
  else if (graph->kind == GRAPH_ARCS && graph->profile->arcs.count == 0)
    sheet_note (sheet, _ ("No callers were recorded. Profile with --report or "
			  "--pprof to get them."));
  else if (graph->profile->run.max_frames == 1)
    sheet_note (
	sheet,
	_ ("Only the top two frames of each sample were recorded. They tell "
	   "on whose behalf a function's own code ran, but not who called "
	   "that caller: children and totals are guesses and can be far off, "
	   "and a function with no self time may be missing. Profile with "
	   "--report, --pprof or -n 256 to measure them."));
  else if (graph->kind == GRAPH_ARCS)
    sheet_note (
	sheet,
	_ ("This graph is made from sampled arcs, which stay within one "
	   "object. Totals leave out what was spent in other objects, and how "
	   "a caller's part divides into self and children is an estimate. "
	   "Profile with --report or --pprof to measure both."));
}

static void
print_legend (const struct sheet *sheet, const struct view *view)
{
  const struct graph *graph = &view->graph;
  sheet_note (
      sheet, "%s %s %s %s",
      _ ("The line that starts with an index gives a function's total as a "
	 "share of all, and its two parts: self, in its own code, and "
	 "children, in what it called. Above are its callers and below its "
	 "callees, each with what was spent through that call."),
      graph->kind == GRAPH_CALLS
	  ? _ ("Called is N+R for N calls from others and R recursive ones, "
	       "and N/M for N of a function's M calls.")
	  : _ ("Share is that as a part of the function's total."),
      graph->kind == GRAPH_STACKS ? _ (
	  "All are measured from whole stacks. A sample counts once on each "
	  "line, so with recursion the shares can add up to over 100%.")
      : graph->entries.count > graph->profile->functions.count ? _ (
	    "Functions that call each other form a cycle, whose callers share "
	    "it as a whole.")
							       : "",
      view->options->static_call_graph ? _ (
	  "A line with no time and no calls was found in the machine code.")
				       : "");
}

static void
print_heads (const struct printer *printer)
{
  const struct sheet *sheet = printer->sheet;
  fputs (_ ("index"), sheet->stream);
  sheet_cell (sheet,
	      printer->index_width - sheet_columns (_ ("index"))
		  + PERCENT_WIDTH,
	      /* xgettext: no-c-format */
	      metric_is_time (sheet->metric) ? _ ("% time") : "%");
  sheet_cell (sheet, sheet->amount_width, _ ("self"));
  sheet_cell (sheet, sheet->amount_width, _ ("children"));
  if (printer->graph->kind == GRAPH_CALLS)
    {
      sheet_cell (sheet, printer->calls_width + 3, _ ("called"));
      sheet_cell (sheet, printer->calls_width - 3, "");
    }
  else
    sheet_cell (sheet, SHARE_WIDTH, _ ("share"));
  fprintf (sheet->stream, " %s\n", _ ("name"));
}

static int
count_digits (uint64_t number)
{
  int digits = 1;
  for (; number >= 10; number /= 10)
    digits++;
  return digits;
}

void
print_graph (struct sheet *sheet, const struct view *view)
{
  const struct graph *graph = &view->graph;
  struct printer printer
      = { .sheet = sheet, .view = view, .graph = graph, .calls_width = 5 };
  VECTOR_FOREACH (entry, &graph->entries)
    {
      int digits = count_digits (MAX (entry->count, entry->inner_count));
      printer.calls_width = MAX (digits, printer.calls_width);
    }
  printer.index_width
      = MAX (count_digits (view->numbered.count) + 2, INDEX_WIDTH);

  fputs ("Call graph:\n\n", sheet->stream);
  if (view->small_count != 0)
    sheet_note (sheet,
		_ ("Functions whose total is under --min have no entry: %zu."),
		view->small_count);
  if (view->numbered.count == 0)
    return;
  bool is_first = sheet_wants_legend (sheet, LEGEND_GRAPH);
  print_basis (sheet, graph, is_first);
  print_heads (&printer);
  for (size_t i = 0; i < view->numbered.count && !ferror (sheet->stream); i++)
    {
      printer.entry = view->numbered.items[i].index;
      print_entry (&printer);
    }
  fputc ('\n', sheet->stream);
  if (is_first)
    print_legend (sheet, view);
  free (printer.lines.items);
}

/* Return the columns that the index takes for the name of ENTRY.  */
static int
index_columns (const struct view *view, uint32_t entry)
{
  const char *object = view_object (view, entry);
  return sheet_columns (view->entries[entry].name)
	 + (object != NULL ? sheet_columns (object) + 3 : 0);
}

void
print_index (const struct sheet *sheet, const struct view *view)
{
  AUTO_FREE struct view_keys names = { 0 };
  int longest = 0;
  VECTOR_FOREACH (key, &view->numbered)
    {
      view_add_key (view, &names, key->index, key->index, 0, 0);
      int needed = index_columns (view, key->index);
      longest = MAX (longest, needed);
    }
  view_sort (&names);

  int number_width = count_digits (names.count) + 3;
  size_t columns
      = (size_t) ((sheet->width ?: PIPE_WIDTH) / (number_width + longest + 2));
  size_t rows
      = columns > 1 ? (names.count + columns - 1) / columns : names.count;
  fputs ("Index by function name:\n\n", sheet->stream);
  for (size_t row = 0; row < rows; row++)
    for (size_t i = row; i < names.count; i += rows)
      {
	uint32_t entry = names.items[i].index;
	const struct view_entry *shown = &view->entries[entry];
	const char *object = view_object (view, entry);
	int used = sheet_cell (sheet, number_width,
			       sheet_count ("[", shown->number, "]").text);
	used += sheet_cell (sheet, 0, "");
	if (i + rows >= names.count)
	  {
	    sheet_name (sheet, used, shown->name, object, "");
	    continue;
	  }
	fputs (shown->name, sheet->stream);
	if (object != NULL)
	  fprintf (sheet->stream, " (%s)", object);
	fprintf (sheet->stream, "%*s", longest - index_columns (view, entry),
		 "");
      }
  if (rows != 0)
    fputc ('\n', sheet->stream);
}
