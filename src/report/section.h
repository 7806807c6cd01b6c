/* What the short sections of a report share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_SECTION_H
#define REPORT_SECTION_H 1

#include "analysis/difference.h"
#include "output/output.h"
#include "output/sheet.h"

#define SECTION_SHARE_WIDTH 6
#define SECTION_VERDICT_WIDTH 7

/* The function that prints a section takes this, and returns how many rows it had.  All is borrowed.  */
struct section
{
  const struct sheet *sheet;
  const struct output_options *options;
  struct binaries *binaries;
  /* Selections with names.  That of BEFORE is the baseline, or NULL.  */
  const struct profile *profiles[2];
  /* How many rows it should have, unless --min decides.  */
  size_t row_limit;
};

static inline bool
section_compares (const struct section *section)
{
  return section->profiles[BEFORE] != NULL;
}

static inline bool
section_has_min (const struct section *section)
{
  return section->options->min >= 0;
}

/* Return the weight of the larger profile.  */
extern uint64_t section_whole (const struct section *section);

/* Return the least weight of a row: that of --min, or else PERCENT of the whole.  */
extern uint64_t section_least (const struct section *section, double percent);

/* Print TITLE, and return whether there is anything to follow it.  Scripts search for titles, so they
   are not translated.  */
extern bool section_start (const struct section *section, const char *title);

/* Start the line of heads, of which the first is FIRST, or a row with WEIGHTS by BEFORE and AFTER.
   Return the columns used.  */
extern int section_heads (const struct section *section, const char *first);
extern int section_figures (const struct section *section,
			    const uint64_t weights[2]);

/* Print a further column: the share of WEIGHT, or nothing if that rounds to zero.  */
extern int section_share (const struct section *section, uint64_t weight);

/* Return what to call VERDICT.  */
extern const char *section_verdict (const struct sheet *sheet,
				    enum verdict verdict);

/* Return the weight that is PERCENT of WHOLE, a little low, so that rounding leaves out no row that
   has just enough.  */
extern double section_threshold (uint64_t whole, double percent);

/* Return the name of the row that sums COUNT small ones.  The caller frees it.  */
extern char *section_rest_name (size_t count);

#endif
