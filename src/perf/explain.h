/* Saying why perf_event_open failed, and what to do.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_EXPLAIN_H
#define PERF_EXPLAIN_H 1

#include "perf/request.h"

/* Fail with the cause of the ERROR that opening SPEC for REQUEST gave, on
   process PID or, if that is zero, on a whole CPU.  DESCRIPTORS is how many
   were needed.  */
extern bool explain_open (const struct sampler_request *request,
			  const struct spec *spec, uint32_t pid,
			  size_t descriptors, int error, struct failure *why);

/* Fail because process PID is gone or, if it EXISTS, is not for us to
   sample.  */
extern bool explain_process (uint32_t pid, bool exists, struct failure *why);

#endif
