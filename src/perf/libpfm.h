/* libpfm4, loaded when an event is named.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_LIBPFM_H
#define PERF_LIBPFM_H 1

#include <linux/perf_event.h>

#include "util/failure.h"

/* Fill *ATTR from the event TEXT, which counts in the kernel too if
   WITH_KERNEL.  Put libpfm4's reading of it in the SIZE bytes of DECODED.  The error is EINVAL if only what follows the name is wrong.  */
extern bool libpfm_encode (const char *text, bool with_kernel,
			   struct perf_event_attr *attr, char *decoded,
			   size_t size, struct failure *why);

/* Write the names of all events to STREAM, one to a line.  */
extern bool libpfm_list (FILE *stream, struct failure *why);

#endif
