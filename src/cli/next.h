/* The command that would tell the user most next.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_NEXT_H
#define CLI_NEXT_H 1

#include "cli/options.h"

/* Offer one for the selection PROFILE, whose HOTTEST function, if it is not PROFILE_NONE, has SHARE
   percent.  REPORT is NULL unless the run was live.  */
extern void next_offer (const struct options *options,
			const struct run_report *report,
			const struct profile *profile, uint32_t hottest,
			double share);

#endif
