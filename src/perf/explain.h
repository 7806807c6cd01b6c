/* Saying why perf_event_open failed, and what to do.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_EXPLAIN_H
#define PERF_EXPLAIN_H 1

#include "perf/request.h"

/* Fill WHY for the ERROR that opening REQUEST's event gave, on process PID or,
   if that is zero, on a whole CPU.  DESCRIPTORS is how many were needed.  */
extern void explain_open (const struct sampler_request *request, uint32_t pid,
			  size_t descriptors, int error, struct failure *why);

#endif
