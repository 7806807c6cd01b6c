/* What all forms of annotation print alike.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/page.h"

#include "profile/metric.h"
#include "util/clock.h"
#include "util/text.h"

/* As in pmcannotate.  */
#define FIGURE_WIDTH 7

/* In percent of the function.  */
#define HOT_SHARE 10
#define WARM_SHARE 1

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define YELLOW "\033[33m"
#define PLAIN "\033[m"

static uint64_t
function_weight (const struct page *page)
{
  return page->listing->bodies.items[0].tally.self.weight;
}

/* Return what --mode=raw shows of FIGURE.  */
static uint64_t
raw_count (const struct page *page, struct figure figure)
{
  return metric_has_counts (page->profile->metric) ? figure.samples
						   : figure.weight;
}

static void
print_figure (const struct page *page, struct figure figure, int width)
{
  uint64_t whole = page->mode == ANNOTATE_BLOCK
		       ? function_weight (page)
		       : page->profile->metric->weight;
  if (page->mode == ANNOTATE_RAW)
    fprintf (page->stream, "%*" PRIu64, width, raw_count (page, figure));
  else
    fprintf (page->stream, "%*.2f%%", width - 1,
	     percent_of (figure.weight, whole));
}

/* Return how to start the colour of a row with TALLY, or NULL.  */
static const char *
colour_of (const struct page *page, const struct tally *tally)
{
  if (!page->has_colour || tally == NULL)
    return NULL;
  double share = percent_of (tally->self.weight, function_weight (page));
  return share >= HOT_SHARE ? RED : share >= WARM_SHARE ? YELLOW : NULL;
}

void
page_start_row (const struct page *page, const struct tally *tally)
{
  const char *colour = colour_of (page, tally);
  if (colour != NULL)
    fputs (colour, page->stream);
  if (tally != NULL && (tally->self.weight != 0 || tally->self.samples != 0))
    print_figure (page, tally->self, FIGURE_WIDTH);
  else
    fprintf (page->stream, "%*s", FIGURE_WIDTH, "");
  fputs (" | ", page->stream);
}

/* Calls may take far longer than the function itself, so they are never given
   in percent of it.  */
static void
print_calls (const struct page *page, struct figure calls)
{
  if (calls.weight == 0)
    return;
  fputs ("  ", page->stream);
  if (page->mode == ANNOTATE_RAW)
    fprintf (page->stream, _ ("[in calls: %" PRIu64 "]"),
	     raw_count (page, calls));
  else
    fprintf (page->stream, _ ("[in calls: %.2f%% of all]"),
	     percent_of (calls.weight, page->profile->metric->weight));
}

void
page_end_row (const struct page *page, const struct tally *tally)
{
  if (tally != NULL)
    print_calls (page, tally->calls);
  if (colour_of (page, tally) != NULL)
    fputs (PLAIN, page->stream);
  putc ('\n', page->stream);
}

void
page_remark (const struct page *page, const char *label, struct figure figure)
{
  fprintf (page->stream, "  [%s", label);
  if (figure.weight != 0)
    {
      fputs (": ", page->stream);
      print_figure (page, figure, 1);
    }
  putc (']', page->stream);
}

/* Say how much SELF is, and of what unless that is plain from the run.  */
static void
print_amount (const struct page *page, struct figure self)
{
  const struct metric *metric = page->profile->metric;
  bool has_counts = metric_has_counts (page->profile->metric);
  if (has_counts)
    fprintf (page->stream,
	     ngettext ("%" PRIu64 " sample", "%" PRIu64 " samples",
		       (unsigned long) self.samples),
	     self.samples);
  if (has_counts && metric_is_native (metric))
    return;
  if (!has_counts && metric_is_elapsed (metric))
    {
      fprintf (page->stream, "%.3f %s (%s)", clock_seconds (self.weight),
	       _ ("seconds"), metric->name);
      return;
    }
  fprintf (page->stream, "%s%" PRIu64 " %s (", has_counts ? ", " : "",
	   self.weight,
	   metric_is_time (metric)     ? _ ("nanoseconds")
	   : metric->unit_name ?: _ ("events"));
  text_print (page->stream, metric->name);
  putc (')', page->stream);
}

void
page_heading (const struct page *page, const struct body *body)
{
  FILE *stream = page->stream;
  bool is_own = body == page->listing->bodies.items;
  struct figure self = body->tally.self;
  bool is_python = page->listing->subject->object->kind == OBJECT_PYTHON;
  fprintf (stream, "%s%s ", page->has_colour ? BOLD : "",
	   is_own ? _ ("Profile trace for function:")
		  : _ ("Inlined function:"));
  text_print (stream, body->name);
  fprintf (stream, "%s [%.2f%%]%s\n  ", is_python ? "" : "()",
	   percent_of (self.weight, page->profile->metric->weight),
	   page->has_colour ? PLAIN : "");

  print_amount (page, self);
  if (is_own && !is_python)
    {
      fputs (", ", stream);
      text_print (stream, page->listing->subject->object->path);
    }
  if (body->file != NULL)
    {
      fputs (", ", stream);
      text_print (stream, body->file);
      if (body->line != 0)
	fprintf (stream, ":%" PRIu32, body->line);
    }
  print_calls (page, body->tally.calls);
  putc ('\n', stream);
}

struct source *
page_source (struct page *page, const struct body_line *line)
{
  struct source *source = source_find (page->sources, page->listing->subject,
				       line->file, line->folder);
  source_explain (source);
  return source;
}
