/* A live run as its user meets it: signals, messages, snapshots and status.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_LIVE_H
#define CLI_LIVE_H 1

#include "cli/results.h"

/* Record what the options of RESULTS ask for, write it, and return the exit
   status.  */
extern int live_run (struct results *results);

/* Name the profile of the run that REPORT tells of, print the tables and
   findings, and write the outputs.  Return whether all were written.  */
extern bool live_conclude (struct results *results,
			   const struct run_report *report);

#endif
