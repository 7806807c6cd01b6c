/* Printing a function as source.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/print_source.h"

#include "util/text.h"

/* How many lines are shown on either side of one with a figure, and the fewest
   that are worth folding.  */
#define CONTEXT 3
#define LEAST_FOLD 6

#define NUMBER_WIDTH 5

static int
compare_lines (const void *left, const void *right)
{
  const struct body_line *a = left;
  const struct body_line *b = right;
  if (a->body != b->body)
    return COMPARE (a->body, b->body);
  if (a->file == b->file)
    return COMPARE (a->number, b->number);
  return a->file == NULL   ? 1
	 : b->file == NULL ? -1
			   : strcmp (a->file, b->file);
}

void
print_source_sort (struct body_line *lines, size_t count)
{
  qsort (lines, count, sizeof *lines, compare_lines);
}

static void
print_line (struct page *page, struct source *source, uint64_t number,
	    const struct tally *tally)
{
  page_start_row (page, tally);
  fprintf (page->stream, "%*" PRIu64 "  ", NUMBER_WIDTH, number);
  source_print (page->stream, source, (uint32_t) number);
  page_end_row (page, tally);
}

/* Print the lines from FIRST to below END, which have no figures.  If they are
   many, print just the first BEFORE and the last AFTER.  */
static void
print_cold (struct page *page, struct source *source, uint64_t first,
	    uint64_t end, unsigned before, unsigned after)
{
  end = MIN (end, source_line_count (source) + 1);
  for (uint64_t number = first; number < end; number++)
    {
      if (number == first + before && number + LEAST_FOLD + after <= end)
	{
	  unsigned long folded = (unsigned long) (end - after - number);
	  page_start_row (page, NULL);
	  fprintf (page->stream, "%*s  ", NUMBER_WIDTH, "...");
	  fprintf (page->stream,
		   ngettext ("(%lu line without samples)",
			     "(%lu lines without samples)", folded),
		   folded);
	  page_end_row (page, NULL);
	  number += folded - 1;
	}
      else
	print_line (page, source, number, NULL);
    }
}

/* Print the COUNT LINES of BODY that are in one file, if any has a figure.  */
static void
print_file (struct page *page, const struct body *body,
	    const struct body_line *lines, size_t count)
{
  size_t hot = 0;
  while (hot < count && page_is_blank (&lines[hot].tally))
    hot++;
  if (hot == count)
    return;

  struct source *source = page_source (page, lines);
  bool is_home = lines->file == body->file;
  if (source->path == NULL || !is_home
      || strcmp (source->path, body->file) != 0)
    {
      page_start_row (page, NULL);
      fputs (source->path != NULL ? _ ("From") : _ ("No source file"),
	     page->stream);
      putc (' ', page->stream);
      text_print (page->stream, source->path ?: lines->file);
      page_end_row (page, NULL);
    }

  uint64_t next = lines[0].number;
  if (is_home && body->line != 0 && body->line <= lines[hot].number)
    next = body->line;
  for (size_t i = hot; i < count; i++)
    if (!page_is_blank (&lines[i].tally))
      {
	print_cold (page, source, next, lines[i].number, CONTEXT, CONTEXT);
	print_line (page, source, lines[i].number, &lines[i].tally);
	next = (uint64_t) lines[i].number + 1;
      }

  uint64_t last = source_function_end (source, is_home ? body->line : 0,
				       lines[count - 1].number);
  print_cold (page, source, next, last + 1, CONTEXT, 0);
}

void
print_source (struct page *page, const struct body *body,
	      const struct body_line *lines, size_t count)
{
  /* The file that declares the function comes first.  */
  for (int pass = 0; pass < 2; pass++)
    for (size_t first = 0, end = 0; first < count; first = end)
      {
	const char *file = lines[first].file;
	while (end < count && lines[end].file == file)
	  end++;
	if (file != NULL && (file == body->file) == (pass == 0))
	  print_file (page, body, &lines[first], end - first);
      }

  const struct body_line *last = count != 0 ? &lines[count - 1] : NULL;
  if (last != NULL && last->file == NULL && !page_is_blank (&last->tally))
    {
      page_start_row (page, &last->tally);
      fprintf (page->stream, "%*s  %s", NUMBER_WIDTH, "",
	       _ ("(code that the compiler gave no line)"));
      page_end_row (page, &last->tally);
    }
}
