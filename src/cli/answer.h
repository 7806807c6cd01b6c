/* How every run ends: the selection, the outputs, the top ten and what to do next.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_ANSWER_H
#define CLI_ANSWER_H 1

#include "cli/results.h"

/* Do all that for RESULTS, which has names.  REPORT is NULL unless the run was live.  Return whether
   every output was written.  */
extern bool answer_give (struct results *results,
			 const struct run_report *report);

#endif
