/* Where the time of --wall went, and how well its stacks are known.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef RECORD_DIAGNOSE_WALL_H
#define RECORD_DIAGNOSE_WALL_H 1

#include "record/findings.h"
#include "record/run.h"

/* A step of diagnose_run.  */
extern void diagnose_wall (struct findings *out,
			   const struct run_report *report);

#endif
