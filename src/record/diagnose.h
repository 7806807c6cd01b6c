/* What the account of a run means: what was seen, what was not, and why.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_DIAGNOSE_H
#define RECORD_DIAGNOSE_H 1

#include "record/findings.h"
#include "record/run.h"

/* Add to OUT what there is to say of REPORT, in the order to say it in.
   PROFILE is the run's, with whatever names it is to get.  */
extern void diagnose_run (const struct run_report *report,
			  const struct profile *profile, struct findings *out);

/* Return whether the program was mostly off the CPU, which --wall would explain.  */
extern bool diagnose_wants_wall (const struct run_report *report);

#endif
