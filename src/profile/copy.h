/* Copying one profile into another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_COPY_H
#define PROFILE_COPY_H 1

#include "profile/profile.h"

/* Add the selection FROM to TO, whose METRICS answer to those of FROM, and which is empty, or is flat just if
   FROM is.  Unless WITH_ALL_CODE, TO gets just the objects and functions that
   the figures need, and the cost goes with those.  TO keeps times only if FROM has them too.  */
extern void copy_into (struct profile *to, const uint32_t *metrics,
		       const struct profile *from, bool with_all_code);

/* The same, with all code, for FROM, which is no selection and is good only for profile_end
   afterwards.  If TO has no stacks yet, that costs little time and no memory.  */
extern void copy_absorb (struct profile *to, const uint32_t *metrics,
			 struct profile *from);

/* As copy_into, for a new profile, which may be added to and serves as a selection
   too, without times.  Release it with profile_end.  */
extern struct profile *copy_profile (const struct profile *from,
				     bool with_all_code);

#endif
