/* Printing hot lines in a list, each with its place, function and text.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/quote.h"

#include "output/labels.h"
#include "util/text.h"

#define PLACE_WIDTH_LIMIT 40
#define NAME_WIDTH_LIMIT 48

/* With fewer columns than this for the text, it gets those of the function.  */
#define LEAST_TEXT 30

struct quote
{
  const struct profile *profile;
  /* Made up, to get a label.  Its LINE is that of the row.  */
  struct function function;
  char *place;
  char *label;
  /* Both are NULL if it is no line.  */
  const char *path;
  struct source *source;
};

void
quotes_add (struct quotes *quotes, const struct hotlines *hotlines,
	    uint32_t index, uint32_t function)
{
  const struct hotline *line = &hotlines->all.items[index];
  struct quote quote
      = { hotlines->profile,
	  .function
	  = hotlines->profile->functions
		.items[function != PROFILE_NONE ? function : line->function] };
  if (line->file == NULL || function != PROFILE_NONE)
    quote.place = xstrdup (line->file != NULL ? _ ("(all lines)") : "-");
  else
    {
      quote.function = (struct function){ line->object, line->name,
					  .line = line->number };
      quote.path = line->file;
      quote.source = hotlines_source (hotlines, line);
    }
  VECTOR_PUSH (&quotes->all, quote);
}

/* Files have their base names, and one folder more where those are alike.  */
static void
name_places (struct quotes *quotes)
{
  AUTO (intern_clear) struct intern paths = { 0 };
  AUTO (intern_clear) struct intern bases = { 0 };
  AUTO (map_clear) struct map uses = { 0 };
  VECTOR_FOREACH (quote, &quotes->all)
    if (quote->path != NULL && !intern_has (&paths, quote->path))
      {
	intern_number (&paths, quote->path);
	++*map_at (&uses, intern_number (&bases, basename (quote->path)));
      }
  VECTOR_FOREACH (quote, &quotes->all)
    {
      const char *tail = quote->path != NULL ? basename (quote->path) : NULL;
      if (tail != NULL && tail > quote->path
	  && map_get (&uses, intern_number (&bases, tail)) > 1)
	for (tail--; tail > quote->path && tail[-1] != '/';)
	  tail--;
      if (tail != NULL)
	quote->place = xasprintf ("%s:%" PRIu32, tail, quote->function.line);
      quotes->place_width
	  = MAX (quotes->place_width,
		 (int) strnlen (quote->place, PLACE_WIDTH_LIMIT));
    }
}

/* The lines of one function share its label, which leaves room for their text.  */
static void
name_functions (struct quotes *quotes, int room, bool of_lines)
{
  AUTO (labels_clear) struct labels labels = { 0 };
  AUTO (intern_clear) struct intern names = { 0 };
  AUTO (map_clear) struct map first = { 0 };
  VECTOR_FOREACH (quote, &quotes->all)
    {
      uint64_t *known
	  = map_at (&first, intern_number (&names, quote->function.name));
      quote->function.linkage_name = quote->function.name;
      quote->function.file = NULL;
      if (*known == 0)
	{
	  *known = (uintptr_t) &quote->function;
	  labels_add (&labels, quote->profile, &quote->function);
	}
    }
  labels_finish (&labels, room);
  VECTOR_FOREACH (quote, &quotes->all)
    if ((quote->source != NULL) == of_lines)
      {
	quote->label = xstrdup (labels_text (
	    &labels,
	    map_get_pointer (&first,
			     intern_number (&names, quote->function.name))));
	if (of_lines)
	  quotes->name_width
	      = MAX (quotes->name_width, sheet_columns (quote->label));
      }
}

void
quotes_print_heads (struct quotes *quotes, int used)
{
  const struct sheet *sheet = quotes->sheet;
  quotes->place_width = sheet_columns (_ ("line"));
  quotes->name_width = sheet_columns (_ ("function"));
  name_places (quotes);
  used += sheet_words (sheet, quotes->place_width, _ ("line"), false);
  name_functions (
      quotes, MIN ((sheet_room (sheet) - used) / 3, NAME_WIDTH_LIMIT), true);
  name_functions (quotes, (sheet_room (sheet) - used) * 3 / 4, false);
  if (sheet_room (sheet) - used - quotes->name_width < LEAST_TEXT)
    quotes->name_width = 0;
  else
    sheet_words (sheet, quotes->name_width, _ ("function"), false);
  fprintf (sheet->stream, "  %s\n", _ ("text"));
}

/* Return line NUMBER of SOURCE, safe and without its indentation, in at most ROOM columns.  */
static char *
text_of (struct source *source, uint32_t number, int room)
{
  char *text = NULL;
  size_t size;
  FILE *stream = alloc_checked (open_memstream (&text, &size));
  source_print (stream, source, number);
  fclose (stream);
  AUTO_FREE char *whole = text;
  return sheet_clip (whole + strspn (whole, " "), room);
}

void
quotes_print (const struct quotes *quotes, size_t row, int used)
{
  const struct sheet *sheet = quotes->sheet;
  const struct quote *quote = &quotes->all.items[row];
  int room = sheet_room (sheet) - used
	     - sheet_words (sheet, quotes->place_width, quote->place, false);
  AUTO_FREE char *text = NULL;
  if (quote->source == NULL)
    {
      text = labels_with_object (quote->label, quote->profile,
				 &quote->function);
      AUTO_FREE char *shown
	  = sheet_clip (text, MAX (room - 2, sheet_columns (quote->label)));
      fprintf (sheet->stream, "  %s\n", shown);
      return;
    }
  text = text_of (
      quote->source, quote->function.line,
      room - 2 - (quotes->name_width != 0 ? quotes->name_width + 2 : 0));
  if (quotes->name_width != 0 || text[0] == '\0')
    sheet_words (sheet, quotes->name_width ?: room - 2, quote->label,
		 text[0] == '\0');
  fprintf (sheet->stream, "%s%s\n", text[0] != '\0' ? "  " : "", text);
}

void
quotes_explain (const struct quotes *quotes)
{
  VECTOR_FOREACH (quote, &quotes->all)
    if (quote->source != NULL)
      {
	source_explain (quote->source);
	return;
      }
}

void
quotes_clear (struct quotes *quotes)
{
  VECTOR_FOREACH (quote, &quotes->all)
    {
      free (quote->place);
      free (quote->label);
    }
  free (quotes->all.items);
}
