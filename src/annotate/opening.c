/* The list of hot lines that annotation opens with.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/opening.h"

#include "analysis/ranking.h"
#include "annotate/quote.h"

#define ROW_LIMIT 10
#define SHARE_WIDTH 8

bool
opening_print (FILE *stream, const struct choice *choice,
	       enum annotate_mode mode)
{
  const struct hotlines *hotlines = &choice->hotlines;
  const struct profile *profile = hotlines->profile;
  AUTO (ranking_clear) struct ranking ranking = { 0 };
  VECTOR_RESERVE (&ranking.rows, hotlines->all.count);
  for (uint32_t i = 0; i < hotlines->all.count; i++)
    VECTOR_ADD (&ranking.rows, .number = i,
		.is_hidden = hotlines->all.items[i].is_unread);
  for (size_t i = 0; i < profile->totals.count; i++)
    if (choice->is_asked[hotlines->functions[i]])
      ranking.rows.items[hotlines->lines[i]].weights[AFTER]
	  += profile->totals.items[i].figure.weight;
  ranking_cut (&ranking, (uint64_t) choice->least_weight, ROW_LIMIT);
  bool has_line = false;
  bool has_source = false;
  for (size_t i = 0; i < ranking.shown; i++)
    {
      const struct hotline *line
	  = &hotlines->all.items[ranking.rows.items[i].number];
      has_line |= line->file != NULL;
      has_source |= line->file != NULL
		    && hotlines_source (hotlines, line)->path != NULL;
    }
  if (!has_line)
    return false;

  /* Like the listings, it may go by the functions that were asked for.  */
  bool is_of_all = hotlines->wanted == NULL || mode != ANNOTATE_BLOCK;
  uint64_t whole = is_of_all ? profile->metric->weight : ranking.rest[AFTER];
  for (size_t i = 0; !is_of_all && i < ranking.shown; i++)
    whole += ranking.rows.items[i].weights[AFTER];

  struct sheet sheet;
  sheet_begin (&sheet, stream, profile);
  AUTO (quotes_clear) struct quotes quotes = { .sheet = &sheet };
  for (size_t i = 0; i < ranking.shown; i++)
    quotes_add (&quotes, hotlines, ranking.rows.items[i].number, PROFILE_NONE);
  fputs ("Hottest lines:\n\n", stream);
  quotes_print_heads (&quotes,
		      sheet_cell (&sheet, SHARE_WIDTH,
				  is_of_all ? _ ("of all") : _ ("of these")));
  for (size_t i = 0; i < ranking.shown; i++)
    quotes_print (
	&quotes, i,
	sheet_number (&sheet, SHARE_WIDTH,
		      percent_of (ranking.rows.items[i].weights[AFTER], whole),
		      2, "%"));
  fputc ('\n', stream);
  return has_source;
}
