/* Laying out the figures, names and notes of a report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/sheet.h"

#include <langinfo.h>
#include <sys/ioctl.h>
#include <wchar.h>

#include "util/clock.h"
#include "util/text.h"

#define USUAL_WIDTH 80
#define LEAST_DECIMALS 2
#define LEAST_AMOUNT_WIDTH 8

/* A name keeps this much, however narrow the terminal.  */
#define SHORTEST_NAME 12

/* Brackets that are nested deeper than this are the first to be emptied.  */
#define DEEPEST_KEPT 4

static int
terminal_width (FILE *stream)
{
  struct winsize window;
  if (!isatty (fileno (stream)))
    return 0;
  const char *text = getenv ("COLUMNS");
  long columns = text != NULL ? strtol (text, NULL, 10) : 0;
  if (columns > 0 && columns <= UINT16_MAX)
    return (int) columns;
  return ioctl (fileno (stream), TIOCGWINSZ, &window) == 0
		 && window.ws_col != 0
	     ? window.ws_col
	     : USUAL_WIDTH;
}

static void
widen (struct sheet *sheet, const struct metric *metric)
{
  /* One sample, or else a thousandth of all, must not print as zero.  */
  uint64_t period = metric->period ?: metric->weight == 0 ? NS_PER_MS
		       : metric->samples != 0 ? metric->weight / metric->samples
		       : (uint64_t) metric_sample_weight (metric) ?: metric->weight / 1000;
  int decimals = LEAST_DECIMALS;
  for (uint64_t step = 10 * NS_PER_MS; decimals < 6 && period <= step / 2;
       step /= 10)
    decimals++;
  sheet->decimals = MAX (sheet->decimals, decimals);

  int width
      = 1 + (int) strlen (sheet_amount (sheet, (double) metric->weight).text);
  sheet->amount_width = MAX (sheet->amount_width, width);
}

void
sheet_begin (struct sheet *sheet, FILE *stream, const struct profile *profile)
{
  *sheet = (struct sheet){ .stream = stream,
			   .width = terminal_width (stream),
			   .metric = profile->metric,
			   .decimals = LEAST_DECIMALS,
			   .amount_width = LEAST_AMOUNT_WIDTH };
  const char *point = nl_langinfo (RADIXCHAR);
  if (strlen (point) == 1)
    sheet->decimal_point = point[0];
  sheet_widen (sheet, profile);
}

void
sheet_widen (struct sheet *sheet, const struct profile *profile)
{
  widen (sheet, profile->metric);
}

struct sheet
sheet_for (const struct sheet *sheet, const struct metric *metric)
{
  struct sheet other = *sheet;
  other.metric = metric;
  other.decimals = LEAST_DECIMALS;
  other.amount_width = LEAST_AMOUNT_WIDTH;
  widen (&other, metric);
  return other;
}

struct sheet_text
sheet_count (const char *prefix, uint64_t count, const char *suffix)
{
  struct sheet_text figure;
  stpcpy (text_digits (stpcpy (figure.text, prefix), count, 1), suffix);
  return figure;
}

struct sheet_text
sheet_decimal (const struct sheet *sheet, double value, int decimals,
	       const char *suffix)
{
  struct sheet_text figure;
  uint64_t scale = 1;
  for (int i = 0; i < decimals; i++)
    scale *= 10;
  double scaled = value * (double) scale + 0.5;
  uint64_t whole = scaled >= 0.5 && scaled < 1e12 ? (uint64_t) scaled : 0;

  /* Near a tie, only printf knows which way to round.  */
  double rest = scaled - (double) whole;
  if (value < 0 || rest < 0.001 || rest > 0.999 || sheet->decimal_point == 0)
    {
      snprintf (figure.text, sizeof figure.text, "%.*f%s", decimals, value,
		suffix);
      return figure;
    }
  char *out = text_digits (figure.text, whole / scale, 1);
  if (decimals != 0)
    {
      *out++ = sheet->decimal_point;
      out = text_digits (out, whole % scale, decimals);
    }
  stpcpy (out, suffix);
  return figure;
}

struct sheet_text
sheet_amount (const struct sheet *sheet, double weight)
{
  return metric_is_time (sheet->metric)
	     ? sheet_decimal (sheet, weight / 1e9, sheet->decimals, "")
	     : sheet_decimal (sheet, weight, 0, "");
}

const char *
sheet_unit (const struct sheet *sheet)
{
  return metric_is_time (sheet->metric)	    ? _ ("seconds")
	 : sheet->metric->unit_name ?: _ ("events");
}

static bool
is_continuation (char byte)
{
  return (byte & 0xc0) == 0x80;
}

/* Return the columns of the character that starts at TEXT, if one does.  */
static int
columns_at (const char *text)
{
  wchar_t wide;
  mbstate_t state = { 0 };
  if ((text[0] & 0xc0) != 0xc0)
    return !is_continuation (text[0]);
  size_t size = mbrtowc (&wide, text, strnlen (text, 4), &state);
  return size <= 4 && wcwidth (wide) >= 0 ? wcwidth (wide) : 1;
}

int
sheet_columns (const char *text)
{
  int columns = 0;
  for (; *text != '\0'; text++)
    columns += (*text & 0x80) == 0 ? 1 : columns_at (text);
  return columns;
}

static void
put_spaces (const struct sheet *sheet, int count)
{
  for (; count > 0; count--)
    putc_unlocked (' ', sheet->stream);
}

int
sheet_cell (const struct sheet *sheet, int width, const char *text)
{
  int columns = sheet_columns (text);
  int padding = abs (width) > columns ? abs (width) - columns : 0;
  put_spaces (sheet, width > 0 ? 1 + padding : 1);
  for (; *text != 0; text++)
    putc_unlocked (*text, sheet->stream);
  put_spaces (sheet, width < 0 ? padding : 0);
  return 1 + columns + padding;
}

int
sheet_number (const struct sheet *sheet, int width, double value, int decimals,
	      const char *suffix)
{
  return sheet_cell (sheet, width,
		     sheet_decimal (sheet, value, decimals, suffix).text);
}

int
sheet_figure (const struct sheet *sheet, int width, const char *format, ...)
{
  struct sheet_text figure;
  FORMAT_ARGUMENTS (figure.text, sizeof figure.text, format);
  return sheet_cell (sheet, width, figure.text);
}

int
sheet_weight (const struct sheet *sheet, double weight)
{
  return sheet_cell (sheet, sheet->amount_width,
		     sheet_amount (sheet, weight).text);
}

/* Return how many bytes at AT in NAME are the sign of an operator.  */
static size_t
operator_length (const char *name, const char *at)
{
  if (at[0] == '-' && at[1] == '>')
    return 2;
  return at - name >= 8 && startswith (at - 8, "operator") ? strspn (at, "<>=")
							   : 0;
}

/* Copy NAME to OUT, with dots for what lies in more than LIMIT brackets.  */
static void
fold_brackets (const char *name, unsigned limit, char *out)
{
  unsigned depth = 0;
  for (const char *at = name; *at != '\0';)
    {
      size_t plain = operator_length (name, at);
      size_t size = plain ?: 1;
      if (plain == 0 && depth != 0 && (*at == '>' || *at == ')'))
	depth--;
      if (depth <= limit)
	out = mempcpy (out, at, size);
      if (plain == 0 && (*at == '<' || *at == '(') && depth++ == limit
	  && at[1] != '>' && at[1] != ')')
	out = stpcpy (out, "..");
      at += size;
    }
  *out = '\0';
}

/* The end of a name says most, so it gets two thirds of the room.  */
static char *
cut_middle (const char *name, int room)
{
  int left = room - 2;
  size_t head = 0;
  for (int taken = 0; name[head] != '\0'
		      && taken + columns_at (name + head) <= (room - 2) / 3;
       head++)
    {
      taken += columns_at (name + head);
      left -= columns_at (name + head);
    }
  size_t tail = strlen (name);
  while (tail > head && (left -= columns_at (name + tail - 1)) >= 0)
    tail--;
  while (is_continuation (name[tail]))
    tail++;
  return xasprintf ("%.*s..%s", (int) head, name, name + tail);
}

char *
sheet_shorten (const char *name, int room)
{
  room = MAX (room, SHORTEST_NAME);
  if (sheet_columns (name) <= room)
    return xstrdup (name);
  AUTO_FREE char *folded = xmalloc (3 * strlen (name) + 1);
  for (unsigned limit = DEEPEST_KEPT + 1; limit-- > 0;)
    {
      fold_brackets (name, limit, folded);
      if (sheet_columns (folded) <= room)
	return xstrdup (folded);
    }
  /* Then the outer scopes go, one by one.  */
  const char *rest = folded;
  for (const char *colons; (colons = strstr (rest + 1, "::")) != NULL
			   && (int) strlen (rest) + 2 > room;)
    rest = colons;
  return rest != folded && sheet_columns (rest) + 2 <= room
	     ? xasprintf ("..%s", rest)
	     : cut_middle (rest != folded ? rest + 2 : rest, room);
}

char *
sheet_clip (const char *text, int room)
{
  if (sheet_columns (text) <= room)
    return xstrdup (text);
  int size = 0;
  for (int left = room - 2; (left -= columns_at (text + size)) >= 0;)
    size++;
  return xasprintf ("%.*s%s", size, text, room >= 2 ? ".." : "");
}

void
sheet_name (const struct sheet *sheet, int used, const char *name,
	    const char *object, const char *tail)
{
  AUTO_FREE char *shorter = NULL;
  if (sheet->width != 0)
    {
      int room = sheet->width - used - sheet_columns (tail);
      shorter = sheet_shorten (name, room);
      if (object != NULL
	  && sheet_columns (shorter) + sheet_columns (object) + 3 > room)
	object = NULL;
    }
  fputs (shorter ?: name, sheet->stream);
  if (object != NULL)
    fprintf (sheet->stream, " (%s)", object);
  fputs (tail, sheet->stream);
  fputc ('\n', sheet->stream);
}

int
sheet_words (const struct sheet *sheet, int width, const char *raw,
	     bool is_last)
{
  AUTO_FREE char *safe = text_escape (raw);
  AUTO_FREE char *text = sheet_columns (safe) > MAX (width, SHORTEST_NAME)
			     ? cut_middle (safe, MAX (width, SHORTEST_NAME))
			     : xstrdup (safe);
  int used = sheet_cell (sheet, 0, "");
  return used + sheet_cell (sheet, is_last ? 0 : -width, text);
}

void
sheet_paragraph (const struct sheet *sheet, char *raw)
{
  AUTO_FREE char *text = text_escape (raw);
  free (raw);

  int width = MIN (sheet->width ?: USUAL_WIDTH, USUAL_WIDTH);
  int used = 0;
  char *rest;
  for (char *word = strtok_r (text, " ", &rest); word != NULL;
       word = strtok_r (NULL, " ", &rest))
    {
      bool fits = used + 1 + sheet_columns (word) < width;
      if (used != 0)
	fputc (fits ? ' ' : '\n', sheet->stream);
      used = (used != 0 && fits ? used + 1 : 0) + sheet_columns (word);
      fputs (word, sheet->stream);
    }
  fputs ("\n\n", sheet->stream);
}

bool
sheet_wants_legend (struct sheet *sheet, enum sheet_legend legend)
{
  bool wants = (sheet->explained & legend) == 0;
  sheet->explained |= legend;
  return wants;
}
