/* The kernel's tracepoints, by name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_TRACEPOINT_H
#define PERF_TRACEPOINT_H 1

#include <linux/perf_event.h>

#include "util/failure.h"

/* Return whether TEXT has the form SYSTEM:NAME, with or without modifiers after it; and
   whether it is one at the entry or exit of system calls.  */
extern bool tracepoint_is_name (const char *text);
extern bool tracepoint_is_system_call (const char *text);

/* Fill *ATTR from such a TEXT.  It has no rate unless a modifier gives one.  */
extern bool tracepoint_encode (const char *text, struct perf_event_attr *attr,
			       struct failure *why);

/* Write the names of those that we may see to STREAM, one to a line.  */
extern void tracepoint_list (FILE *stream);

#endif
