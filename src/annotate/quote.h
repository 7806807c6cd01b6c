/* Printing hot lines in a list, each with its place, function and text.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANNOTATE_QUOTE_H
#define ANNOTATE_QUOTE_H 1

#include "annotate/hotlines.h"
#include "output/sheet.h"

/* Set SHEET, which is borrowed, and leave the rest zero.  Release it with quotes_clear.  */
struct quotes
{
  const struct sheet *sheet;
  VECTOR (struct quote) all;
  int place_width;
  int name_width;
};

/* Add the line at INDEX of HOTLINES, which must outlive QUOTES.  Unless FUNCTION is PROFILE_NONE, the row is of all that function.  */
extern void quotes_add (struct quotes *quotes, const struct hotlines *hotlines,
			uint32_t index, uint32_t function);

/* Once all are added, end the line of heads, of which USED columns are taken; and then each row.  */
extern void quotes_print_heads (struct quotes *quotes, int used);
extern void quotes_print (const struct quotes *quotes, size_t row, int used);

/* Warn if the source of the hottest line is missing.  */
extern void quotes_explain (const struct quotes *quotes);

extern void quotes_clear (struct quotes *quotes);

#endif
