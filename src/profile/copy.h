/* Copying one profile into another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_COPY_H
#define PROFILE_COPY_H 1

#include "profile/profile.h"

/* Add all of the selection FROM to METRIC of TO, which is empty, or is flat just if
   FROM is.  */
extern void copy_into (struct profile *to, uint32_t metric,
		       const struct profile *from);

/* Return a copy of the selection FROM, which may be added to and serves as a selection
   too.  Unless WITH_ALL_CODE, it has just the objects and functions that its figures
   need, and the cost goes with those.  Release it with profile_end.  */
extern struct profile *copy_profile (const struct profile *from,
				     bool with_all_code);

#endif
