/* Which of several things each owner has most of, such as a function its callers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_FAVOURITES_H
#define ANALYSIS_FAVOURITES_H 1

#include "profile/profile.h"

struct favourite
{
  uint64_t weight;
  uint32_t thing;
};

/* All zeros is none.  Release them with favourites_clear.  */
struct favourites
{
  /* If the things are functions of this, their names decide among equals.  */
  const struct profile *profile;
  VECTOR (struct favourite) best;
  struct map weights;
};

extern void favourites_add (struct favourites *favourites, uint32_t owner,
			    uint32_t thing, uint64_t weight);

/* Return that of OWNER, or of equals the first; its THING is PROFILE_NONE if there is none.  */
extern struct favourite favourites_of (const struct favourites *favourites,
				       uint32_t owner);

/* Add the function that each total of the selection PROFILE ends in, or with INLINES the innermost
   inlined one.  OWNERS has the owner of each task.  */
extern void favourites_add_leaves (struct favourites *favourites,
				   const struct profile *profile,
				   const uint32_t *owners, bool inlines);

extern void favourites_clear (struct favourites *favourites);

#endif
