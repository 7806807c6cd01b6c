/* Checking and writing all the chosen outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H 1

#include "analysis/difference.h"
#include "cli/options.h"
#include "profile/select.h"

/* Set the first three, which are borrowed, and leave the rest zero.  */
struct results
{
  struct options *options;
  struct profile *profile;
  struct binaries *binaries;
  struct profile *baseline;
  /* For each of those two, by AFTER and BEFORE, once it has names.  */
  struct filter filters[2];
};

/* Check every destination and load any baseline, before there is a profile.
   Either way, release RESULTS with results_close.  */
extern bool results_open (struct results *results, struct failure *why);
extern void results_close (struct results *results);

/* Fill the profile from the inputs, and check that it has what is needed.  */
extern bool results_load (struct results *results, struct failure *why);

/* Give the profile, which is complete, the names that the outputs need.  */
extern void results_name (struct results *results);

/* Return what is selected for an output with these NEEDS, and the selection itself.  Release that
   with select_end.  */
extern struct selection results_selection (const struct results *results,
					   unsigned needs);
extern const struct profile *results_select (const struct results *results,
					     unsigned needs);

/* The same of the baseline.  */
extern const struct profile *
results_select_baseline (const struct results *results, unsigned needs);

/* Write every output, even if one fails, and report the failures.  Return
   whether there was none.  */
extern bool results_write (const struct results *results);

/* Name the profile without asking any server, and write just the outputs that can be
   replaced later.  */
extern bool results_write_files (struct results *results);

#endif
