/* What the short sections of a report share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/section.h"

#include <math.h>

uint64_t
section_whole (const struct section *section)
{
  uint64_t after = section->profiles[AFTER]->metric->weight;
  return section_compares (section)
	     ? MAX (section->profiles[BEFORE]->metric->weight, after)
	     : after;
}

double
section_threshold (uint64_t whole, double percent)
{
  return (double) whole / 100 * percent * (1 - 1e-14);
}

char *
section_rest_name (size_t count)
{
  return xasprintf (_ ("(%zu more; see --min)"), count);
}

uint64_t
section_least (const struct section *section, double percent)
{
  double least = section_threshold (
      section_whole (section),
      section_has_min (section) ? section->options->min : percent);
  return MAX ((uint64_t) ceil (least), 1);
}

bool
section_start (const struct section *section, const char *title)
{
  fprintf (section->sheet->stream, "%s\n\n", title);
  if (section_whole (section) == 0)
    sheet_note (section->sheet, _ ("There are no samples."));
  return section_whole (section) != 0;
}

int
section_heads (const struct section *section, const char *first)
{
  const struct sheet *sheet = section->sheet;
  int used = sheet_cell (sheet, SECTION_SHARE_WIDTH, first);
  if (!section_compares (section))
    return used + sheet_cell (sheet, sheet->amount_width, sheet_unit (sheet));
  used += sheet_cell (sheet, sheet->amount_width, _ ("change"));
  used += sheet_cell (sheet, sheet->amount_width, _ ("before"));
  used += sheet_cell (sheet, sheet->amount_width, _ ("after"));
  return used + sheet_cell (sheet, SECTION_VERDICT_WIDTH, "");
}

const char *
section_verdict (const struct sheet *sheet, enum verdict verdict)
{
  static const char *const names[] = { [VERDICT_NOISE] = N_ ("~noise"),
				       [VERDICT_LOST] = N_ ("~lost"),
				       [VERDICT_MORE] = N_ ("more"),
				       [VERDICT_LESS] = N_ ("less") };
  return verdict == VERDICT_LESS && sheet->metric->unit == UNIT_EVENTS
	     ? _ ("fewer")
	     : _ (names[verdict]);
}

int
section_figures (const struct section *section, const uint64_t weights[2])
{
  const struct sheet *sheet = section->sheet;
  int used = sheet_number (
      sheet, SECTION_SHARE_WIDTH,
      percent_of (weights[AFTER], section->profiles[AFTER]->metric->weight), 1,
      "%");
  if (!section_compares (section))
    return used + sheet_weight (sheet, (double) weights[AFTER]);

  struct change change = { .weights = { weights[BEFORE], weights[AFTER] } };
  struct difference difference = { .profiles = { section->profiles[BEFORE],
						 section->profiles[AFTER] } };
  used += sheet_figure (
      sheet, sheet->amount_width, "%s%s",
      difference_of (&change) < 0 ? "-" : "+",
      sheet_amount (sheet, fabs (difference_of (&change))).text);
  used += sheet_weight (sheet, (double) weights[BEFORE]);
  used += sheet_weight (sheet, (double) weights[AFTER]);
  return used
	 + sheet_cell (sheet, SECTION_VERDICT_WIDTH,
		       section_verdict (
			   sheet, difference_verdict (&difference, &change)));
}

int
section_share (const struct section *section, uint64_t weight)
{
  double share = percent_of (weight, section->profiles[AFTER]->metric->weight);
  return share < 0.05 ? sheet_cell (section->sheet, SECTION_SHARE_WIDTH, "")
		      : sheet_number (section->sheet, SECTION_SHARE_WIDTH,
				      share, 1, "%");
}
