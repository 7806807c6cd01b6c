/* A report of what changed since a baseline.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_COMPARE_H
#define REPORT_COMPARE_H 1

#include "output/output.h"
#include "output/sheet.h"

/* Print what bears on all comparisons of the profile of JOB with its baseline, before them and after.
   Fail if --only matches nothing in either.  */
extern bool compare_start (struct sheet *sheet, const struct output_job *job,
			   struct failure *why);
extern void compare_finish (const struct sheet *sheet);

/* Print how each function has changed: in total if it IS_INCLUSIVE, and else in its own code.  */
extern void compare_print (const struct sheet *sheet,
			   const struct output_job *job, bool is_inclusive);

/* Fail unless the totals of PROFILE can be compared.  */
extern bool compare_check_totals (const struct profile *profile,
				  struct failure *why);

#endif
