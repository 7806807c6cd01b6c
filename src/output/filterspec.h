/* What --task, --focus and --ignore come to in one profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef OUTPUT_FILTERSPEC_H
#define OUTPUT_FILTERSPEC_H 1

#include "output/output.h"
#include "profile/filter.h"

/* Return whether OPTIONS keep only some stacks, and whether they keep only some of anything.  */
static inline bool
filterspec_needs_stacks (const struct output_options *options)
{
  return options->focus.count + options->ignore.count != 0;
}

static inline bool
filterspec_is_given (const struct output_options *options)
{
  return filterspec_needs_stacks (options) || options->tasks.count != 0;
}

/* Fail if PROFILE lacks what the filters of OPTIONS go by.  */
extern bool filterspec_check (const struct profile *profile,
			      const struct output_options *options,
			      struct failure *why);

/* Return the filter of OPTIONS for PROFILE, which has names.  With WARNS, explain whatever matches
   nothing.  Release it with filter_clear.  */
extern struct filter filterspec_make (const struct profile *profile,
				      const struct output_options *options,
				      bool warns);

#endif
