/* The ten hottest functions, and the longest waits.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_DIGEST_H
#define CLI_DIGEST_H 1

#include "profile/profile.h"

/* Print them for the selection PROFILE, which has names.  Return the hottest function, or PROFILE_NONE,
   and set *SHARE to its percentage.  */
extern uint32_t digest_print (const struct profile *profile, bool inlines,
			      double *share);

#endif
