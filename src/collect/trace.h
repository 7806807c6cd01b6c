/* The log of each sample and each frame.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_TRACE_H
#define COLLECT_TRACE_H 1

#include "collect/state.h"

/* Log the sample EVENT of PROCESS, whose frames are CHAIN.  */
extern void trace_sample (const struct event *event,
			  const struct process *process,
			  const struct callchain *chain);

#endif
