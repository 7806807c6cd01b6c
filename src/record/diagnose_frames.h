/* Why stacks are not whole, and why code has no names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_DIAGNOSE_FRAMES_H
#define RECORD_DIAGNOSE_FRAMES_H 1

#include "record/findings.h"
#include "record/run.h"

/* Two steps of diagnose_run, the second for a selection that has samples.  */
extern void diagnose_stacks (struct findings *out,
			     const struct run_report *report);
extern void diagnose_code (struct findings *out,
			   const struct run_report *report,
			   const struct profile *profile);

#endif
