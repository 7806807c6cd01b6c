/* Which tasks and stacks a selection keeps.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_FILTER_H
#define PROFILE_FILTER_H 1

#include "profile/profile.h"

/* All zeros keeps everything.  Each array may be NULL.  */
struct filter
{
  /* For each task, whether to keep it.  */
  bool *tasks;
  /* For each function, whether it is one of those that a stack must have, or must not.  Inlined
     ones count too.  */
  bool *focus;
  bool *ignore;
  /* The options that say all this.  */
  char *text;
};

/* What a stack has, as bits.  */
enum filter_trait
{
  FILTER_FOCUSED = 1,
  FILTER_IGNORED = 2,
  /* A mark, where either kind of function may be missing.  */
  FILTER_MARKED = 4
};

extern void filter_clear (struct filter *filter);

/* Return, for the caller to free, the traits of each stack of PROFILE, which has names; or NULL
   if FILTER does not go by stacks.  */
extern unsigned char *filter_traits (const struct filter *filter,
				     const struct profile *profile);

/* Return whether FILTER keeps what TASK has with a stack of these TRAITS, and whether that might
   be otherwise if the stack were whole.  */
extern bool filter_keeps (const struct filter *filter, uint32_t task,
			  unsigned traits);
extern bool filter_doubts (const struct filter *filter, uint32_t task,
			   unsigned traits);

#endif
