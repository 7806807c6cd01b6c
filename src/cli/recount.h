/* Repeating the account of a saved profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_RECOUNT_H
#define CLI_RECOUNT_H 1

#include "profile/profile.h"

/* Do so for PROFILE, which has been read.  Of a baseline, just the warnings.  */
extern void recount_saved (const struct profile *profile);
extern void recount_baseline (const struct profile *baseline);

#endif
