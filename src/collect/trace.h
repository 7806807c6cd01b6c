/* The log of each sample and each frame.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_TRACE_H
#define COLLECT_TRACE_H 1

#include "unwind/unwind.h"

/* Log the sample EVENT of PROCESS, with its COUNT FRAMES, of which the first
   KERNEL_COUNT are the kernel's, and the reason END why there are no more.  */
extern void trace_sample (const struct event *event,
			  const struct process *process,
			  const struct frame *frames, size_t count,
			  size_t kernel_count, enum unwind_end end);

#endif
