/* A report of what changed since a baseline.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_COMPARE_H
#define REPORT_COMPARE_H 1

#include "output/output.h"
#include "output/sheet.h"

/* Print how the profile of JOB differs from its baseline: in self time if
   WITH_SELF, and in total time if WITH_TOTALS.  */
extern bool compare_print (struct sheet *sheet, const struct output_job *job,
			   bool with_self, bool with_totals,
			   struct failure *why);

/* Fail unless the totals of PROFILE can be compared.  */
extern bool compare_check_totals (const struct profile *profile,
				  struct failure *why);

#endif
