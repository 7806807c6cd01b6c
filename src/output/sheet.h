/* Laying out the figures, names and notes of a report.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_SHEET_H
#define OUTPUT_SHEET_H 1

#include "profile/profile.h"
#include "util/alloc.h"

#define SHEET_PIPED_WIDTH 160

struct sheet
{
  FILE *stream;
  /* Of the terminal, or zero if lines may have any length.  */
  int width;
  const struct metric *metric;
  /* Of seconds, and the columns that any amount fits in.  */
  int decimals;
  int amount_width;
  /* The locale's, or NUL if that takes several bytes.  */
  char decimal_point;
  /* The kinds of legend that have been printed, as bits.  */
  unsigned explained;
};

enum sheet_legend
{
  LEGEND_FLAT = 1,
  LEGEND_GRAPH = 2
};

struct sheet_text
{
  char text[48];
};

/* Fill *SHEET for writing about PROFILE, which it borrows, to STREAM.  */
extern void sheet_begin (struct sheet *sheet, FILE *stream,
			 const struct profile *profile);

/* Return a sheet like SHEET for the amounts of another METRIC.  */
extern struct sheet sheet_for (const struct sheet *sheet,
			       const struct metric *metric);

/* Make room for amounts as large as those of PROFILE too.  */
extern void sheet_widen (struct sheet *sheet, const struct profile *profile);

/* Return what printf makes of VALUE with so many DECIMALS, followed by SUFFIX, and
   of a COUNT between two short strings.  */
extern struct sheet_text sheet_decimal (const struct sheet *sheet,
					double value, int decimals,
					const char *suffix);
extern struct sheet_text sheet_count (const char *prefix, uint64_t count,
				      const char *suffix);

/* Return WEIGHT as seconds or as events, and the word for that unit.  */
extern struct sheet_text sheet_amount (const struct sheet *sheet,
				       double weight);
extern const char *sheet_unit (const struct sheet *sheet);

/* Return the columns that the valid UTF-8 TEXT takes.  */
extern int sheet_columns (const char *text);

/* Print a space and TEXT, aligned right in WIDTH columns or, if that is negative,
   left.  Return the columns used.  */
extern int sheet_cell (const struct sheet *sheet, int width, const char *text);

/* The same for what sheet_decimal gives, an amount, and other figures by
   FORMAT.  */
extern int sheet_number (const struct sheet *sheet, int width, double value,
			 int decimals, const char *suffix);
extern int sheet_weight (const struct sheet *sheet, double weight);
extern int sheet_figure (const struct sheet *sheet, int width,
			 const char *format, ...)
    __attribute__ ((format (printf, 3, 4)));

/* Return the safe NAME, shortened if need be to ROOM columns.  The caller frees
   it.  */
extern char *sheet_shorten (const char *name, int room);

/* Return the start of the safe TEXT, with dots if it does not all fit in ROOM columns.  The caller
   frees it.  */
extern char *sheet_clip (const char *text, int room);

/* End a line of which USED columns are taken with the safe NAME, then OBJECT in
   parentheses unless it is NULL or does not fit, then TAIL.  */
extern void sheet_name (const struct sheet *sheet, int used, const char *name,
			const char *object, const char *tail);

/* Return the columns that a line of a short section may take.  */
static inline int
sheet_room (const struct sheet *sheet)
{
  return sheet->width ?: SHEET_PIPED_WIDTH;
}

/* Print two spaces and RAW, escaped, in WIDTH columns.  If it IS_LAST, do not fill those.  Return the
   columns used.  */
extern int sheet_words (const struct sheet *sheet, int width, const char *raw,
			bool is_last);

/* Print RAW, which this frees, escaped and wrapped, and an empty line.  */
extern void sheet_paragraph (const struct sheet *sheet, char *raw);
#define sheet_note(sheet, ...) sheet_paragraph (sheet, xasprintf (__VA_ARGS__))

/* Return whether LEGEND is yet to be printed; from now on it is not.  */
extern bool sheet_wants_legend (struct sheet *sheet, enum sheet_legend legend);

#endif
