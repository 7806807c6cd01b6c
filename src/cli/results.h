/* Checking and writing all the chosen outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H 1

#include "cli/options.h"

/* Check every destination of OPTIONS, before there is a profile.  */
extern bool results_open (struct options *options, struct failure *why);

/* Give PROFILE the names that the outputs need.  */
extern void results_name (const struct options *options,
			  struct profile *profile, struct binaries *binaries);

/* Write every output, even if one fails, and report the failures.  Return
   whether there was none.  */
extern bool results_write (const struct options *options,
			   const struct profile *profile,
			   struct binaries *binaries);

#endif
