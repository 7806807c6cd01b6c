/* The events of a run, and the metrics that they become.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_METRICS_H
#define RECORD_METRICS_H 1

#include "record/run.h"

/* Fill in the events of REPORT from its settings.  */
extern bool metrics_choose (struct run_report *report, struct failure *why);

/* Give PROFILE a metric for each of them and then, for --wall, wait and wall.  */
extern void metrics_describe (const struct run_report *report,
			      struct profile *profile);

#endif
