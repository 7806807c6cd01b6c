/* What a live run says as it starts, and its account.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_NOTICES_H
#define CLI_NOTICES_H 1

#include "cli/results.h"
#include "record/target.h"

/* Warn of what the run of REPORT and TARGET will lack, now and in the account of PROFILE.  */
extern void notices_warn (struct profile *profile,
			  const struct run_report *report,
			  const struct target *target);

/* Say what is sampled.  */
extern void notices_announce (const struct run_report *report,
			      const struct target *target);

/* Print the account of REPORT, and add it to the profile.  What it says of code is taken from
   NAMED.  */
extern void notices_give_account (struct results *results,
				  const struct run_report *report,
				  const struct profile *named);

#endif
