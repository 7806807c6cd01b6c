/* Drawing the live view.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "top/draw.h"

#include "analysis/paths.h"
#include "output/labels.h"
#include "util/clock.h"
#include "util/text.h"

/* With fewer columns for names, a function's caller is left out.  */
#define PARTNER_ROOM 70

#define TASK_NAME_WIDTH 16

/* Make ROW the raw TEXT, which this frees.  */
static void
put (const struct top *top, int row, enum terminal_style style, char *text)
{
  AUTO_FREE char *safe = text_escape (text ?: "");
  terminal_put (top->terminal, row, style, safe);
  free (text);
}

static char *
describe_amount (const struct top *top, const struct sheet *sheet)
{
  const struct metric *metric = top->selected->metric;
  uint64_t ns = top->selected->run.duration_ns;
  char *text = xasprintf ("%s: %s %s", metric_type (metric),
			  sheet_amount (sheet, (double) metric->weight).text,
			  sheet_unit (sheet));
  if (ns != 0)
    text_append (
	&text, " ",
	xasprintf (top->is_live ? _ ("in the last %.1f s") : _ ("in %.1f s"),
		   clock_seconds (ns)));
  if (ns != 0 && metric->unit == UNIT_CPU_NANOSECONDS)
    text_append (
	&text, ", ",
	xasprintf (_ ("%.2f CPUs"), (double) metric->weight / (double) ns));
  return text;
}

static char *
describe_run (const struct top *top, const struct sheet *sheet)
{
  char *text = NULL;
  if (top->is_paused)
    text_append (&text, "  ", xstrdup (_ ("PAUSED")));
  if (top->is_live)
    text_append (
	&text, "  ",
	xasprintf (_ ("at %.0f s"), clock_seconds (top->status.elapsed_ns)));
  if (top->is_live && !top->status.is_sampling)
    text_append (&text, "  ", xstrdup (_ ("sampling is off")));
  text_append (&text, "  ",
	       top->selected != NULL ? describe_amount (top, sheet)
				     : xstrdup (_ ("waiting for samples")));
  return text;
}

/* Say what the figures leave out.  */
static char *
describe_gaps (const struct top *top)
{
  char *text = NULL;
  if (top->status.lost != 0)
    text_append (&text, " ",
		 xasprintf (_ ("%" PRIu64 " records lost; lower -F."),
			    top->status.lost));
  if (top->selected == NULL)
    return text;
  char *part = select_describe (top->selected);
  if (part != NULL)
    text_append (&text, " ", part);
  if (top->is_live && top->selected->metric->weight == 0
      && top->options.focus.count != 0)
    text_append (
	&text, " ",
	xstrdup (
	    _ ("A live view knows no source files or inlined functions.")));
  double marked = percent_of (
      profile_marked_weight (top->selected, select_metric (top->selected)),
      top->selected->metric->weight);
  if (marked >= 1)
    text_append (&text, " ",
		 xasprintf (_ ("%.0f%% of the stacks lack frames."), marked));
  AUTO_FREE char *idle = paths_describe_idle (top->selected);
  if (idle != NULL)
    text_append (&text, " ", xasprintf ("%s %s", _ ("Not counted:"), idle));
  if (capture_size (&top->capture) != 0)
    text_append (&text, " ", xstrdup (_ ("There is output; press o.")));
  return text;
}

/* Return the head of a column, marked if the rows are sorted by it.  */
static struct sheet_text
head_of (const struct top *top, const char *word, enum board_order order)
{
  struct sheet_text head;
  bool is_sorted = top->order == order
		   || (top->kind != BOARD_FUNCTIONS && order == ORDER_SELF
		       && top->order == ORDER_TOTAL);
  snprintf (head.text, sizeof head.text, "%s%s", is_sorted ? "*" : "", word);
  return head;
}

static const struct function *
function_at (const struct top *top, uint64_t index)
{
  return &top->selected->functions.items[index];
}

/* Return the start of a line of the board, from the texts of its cells.  */
static char *
start_line (const struct top *top, const struct sheet *sheet,
	    const char *share, const char *amount, const char *third,
	    const char *fourth)
{
  return xasprintf ("%7s %*s %7s%*s  ", share, sheet->amount_width, amount,
		    third, top->kind == BOARD_THREADS ? 8 : 0,
		    top->kind == BOARD_THREADS ? fourth : "");
}

/* Add the safe NAME, clipped, to *LINE; and then any PARTNER after WIDTH columns.  This frees both.  */
static void
end_line (char **line, char *name, int width, char *partner)
{
  AUTO_FREE char *shown = sheet_clip (name, width);
  text_append (
      line, "",
      xasprintf ("%s%*s%s", shown,
		 partner != NULL ? width + 2 - sheet_columns (shown) : 0, "",
		 partner ?: ""));
  free (name);
  free (partner);
}

static char *
line_of (const struct top *top, const struct sheet *sheet,
	 const struct board_row *row, const struct labels *labels,
	 const struct labels *partners, int width, bool has_partner)
{
  uint64_t whole = top->selected->metric->weight;
  bool is_function = top->kind == BOARD_FUNCTIONS;
  struct sheet_text third
      = !is_function ? sheet_count ("", row->key >> 32, "")
	: top->selected->is_flat
	    ? (struct sheet_text){ "-" }
	    : sheet_decimal (sheet, percent_of (row->total, whole), 1, "%");
  char *line = start_line (
      top, sheet,
      sheet_decimal (sheet, percent_of (row->self, whole), 1, "%").text,
      sheet_amount (sheet, (double) row->self).text, third.text,
      sheet_count ("", (uint32_t) row->key, "").text);

  const struct function *function
      = is_function ? function_at (top, row->key) : NULL;
  char *name = is_function ? labels_with_object (
		   labels_text (labels, function), top->selected, function)
			   : text_escape (row->name);
  end_line (&line, name, width,
	    has_partner && row->partner.thing != PROFILE_NONE ? xasprintf (
		"%3.0f%% %s", percent_of (row->partner.weight, row->self),
		labels_text (partners, function_at (top, row->partner.thing)))
							      : NULL);
  return line;
}

/* Return the first row that is left blank.  */
static int
draw_board (struct top *top, const struct sheet *sheet)
{
  static const char *const kinds[]
      = { N_ ("function (object)"), N_ ("process"), N_ ("thread") };
  bool is_function = top->kind == BOARD_FUNCTIONS;
  AUTO_FREE char *heads = start_line (
      top, sheet, head_of (top, _ ("self"), ORDER_SELF).text,
      sheet_unit (sheet),
      is_function ? head_of (top, _ ("total"), ORDER_TOTAL).text : "pid",
      "tid");
  int room = terminal_columns (top->terminal) - sheet_columns (heads);
  bool has_partner = !is_function || room >= PARTNER_ROOM;
  int width = !is_function  ? TASK_NAME_WIDTH
	      : has_partner ? room * 3 / 5
			    : room;
  end_line (
      &heads, xstrdup (head_of (top, _ (kinds[top->kind]), ORDER_NAME).text),
      width,
      has_partner
	  ? xstrdup (is_function ? _ ("hottest caller") : _ ("mostly in"))
	  : NULL);
  terminal_put (top->terminal, TOP_HEAD_ROWS - 1, STYLE_BOLD, heads);

  size_t body = top_body_rows (top);
  top->first_row = MIN (
      top->first_row, MIN (top->cursor, MAX (top->board.count, body) - body));
  top->first_row = MAX (top->first_row + body, top->cursor + 1) - body;
  size_t end = MIN (top->first_row + body, top->board.count);
  AUTO (labels_clear) struct labels labels = { 0 };
  AUTO (labels_clear) struct labels partners = { 0 };
  for (size_t i = top->first_row; i < end; i++)
    {
      const struct board_row *row = &top->board.items[i];
      if (is_function)
	labels_add (&labels, top->selected, function_at (top, row->key));
      if (has_partner && row->partner.thing != PROFILE_NONE)
	labels_add (&partners, top->selected,
		    function_at (top, row->partner.thing));
    }
  labels_finish (&labels, width * 4 / 5);
  labels_finish (&partners, room - width - (int) strlen ("  100% "));

  int at = TOP_HEAD_ROWS;
  for (size_t i = top->first_row; i < end; i++)
    {
      AUTO_FREE char *line = line_of (top, sheet, &top->board.items[i],
				      &labels, &partners, width, has_partner);
      terminal_put (top->terminal, at++,
		    i == top->cursor ? STYLE_REVERSE : STYLE_PLAIN, line);
    }
  if (top->board.count == 0)
    terminal_put (top->terminal, at++, STYLE_PLAIN,
		  _ ("There are no samples."));
  return at;
}

static int
draw_pane (struct top *top)
{
  const char *name
      = top->selected != NULL
		&& (top->mode == TOP_CALLERS || top->mode == TOP_LINES)
	    ? function_at (top, top->function)->name
	    : "";
  put (top, TOP_HEAD_ROWS - 1, STYLE_BOLD,
       top->mode == TOP_CALLERS ? xasprintf (_ ("Callers of %s"), name)
       : top->mode == TOP_LINES ? xasprintf (
	     _ ("Hot lines, as of the last press of l, of %s"), name)
       : top->mode == TOP_OUTPUT
	   ? xstrdup (_ ("The latest output, which is printed at the end"))
	   : xstrdup (_ ("Keys")));
  size_t body = top_body_rows (top);
  size_t count = top->pane.lines.count;
  size_t first = MIN (top->first_line, MAX (count, body) - body);
  int at = TOP_HEAD_ROWS;
  for (size_t i = first; i < MIN (first + body, count); i++)
    terminal_put (top->terminal, at++, STYLE_PLAIN, top->pane.lines.items[i]);
  return at;
}

static const char *
keys_of (const struct top *top)
{
  return top->mode != TOP_BOARD ? _ ("q quit  Esc back  c callers  l lines  m "
				     "metric  Space pause  ? help")
	 : top->kind == BOARD_FUNCTIONS
	     ? _ ("q quit  c callers  l lines  p processes  s sort  m metric  "
		  "Space pause  ? help")
	     : _ ("q quit  Enter open  f functions  t threads  s sort  Space "
		  "pause  ? help");
}

void
draw_all (struct top *top)
{
  struct sheet sheet = { 0 };
  if (top->selected != NULL)
    sheet_begin (&sheet, stdout, top->selected);
  put (top, 0, STYLE_BOLD, describe_run (top, &sheet));
  put (top, 1, STYLE_PLAIN, describe_gaps (top));
  int at = top->mode != TOP_BOARD  ? draw_pane (top)
	   : top->selected != NULL ? draw_board (top, &sheet)
				   : TOP_HEAD_ROWS - 1;
  int last = terminal_rows (top->terminal) - 1;
  for (; at < last; at++)
    terminal_put (top->terminal, at, STYLE_PLAIN, "");
  if (last > TOP_HEAD_ROWS)
    terminal_put (top->terminal, last, STYLE_REVERSE, keys_of (top));
  terminal_show (top->terminal);
}
