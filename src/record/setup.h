/* Opening the events of a run, and what takes their records.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_SETUP_H
#define RECORD_SETUP_H 1

#include "record/state.h"

/* Give RECORDER, which has its events, metrics and target, its collector, sampler and helpers.  */
extern bool setup_sampling (struct recorder *recorder, struct failure *why);

/* Return whether all the samples of REPORT, which has its events, will get Python's frames from BPF.  */
extern bool setup_can_fetch (const struct run_report *report);

#endif
