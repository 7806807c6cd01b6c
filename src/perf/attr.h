/* What we ask of perf_event_open, and what we can do without.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_ATTR_H
#define PERF_ATTR_H 1

#include "event/decode.h"
#include "perf/request.h"

/* Fill *ATTR for the events of that SOURCE among the specs of REQUEST.  */
extern void attr_make (const struct sampler_request *request, size_t source,
		       struct perf_event_attr *attr);

/* Take from ATTR the newest feature that we can do without, if one is left.  */
extern bool attr_drop_feature (struct perf_event_attr *attr);

/* Leave less of the filtering by mode to the PMU, if ATTR is a precise event and
   there is a way to.  In the end it samples all modes.  */
extern bool attr_drop_filter (struct perf_event_attr *attr);

/* Return an event that takes no samples, but writes all other records as ATTR
   does.  */
extern struct perf_event_attr
attr_side_band (const struct perf_event_attr *attr);

/* Return the event that tells of tasks and mappings in the place of FIRST, for a REQUEST that
   starts off.  */
extern struct perf_event_attr
attr_tracker (const struct sampler_request *request,
	      const struct perf_event_attr *first);

/* Return what the records of ATTR look like.  */
extern struct decode_layout attr_layout (const struct perf_event_attr *attr);

/* Return an event that counts nothing but its time, and is not inherited.  */
extern struct perf_event_attr attr_dummy (void);

/* Return an event through which BPF writes records.  If it IS_URGENT, each wakes us.  */
extern struct perf_event_attr attr_output (bool is_urgent);

/* Return whether we may sample the kernel.  */
extern bool attr_may_sample_kernel (void);

/* Open ATTR on CPU, or on any for -1; and for thread TID, or unless that is
   negative for the folder CGROUP.  Return it, or -1 with errno set.  */
extern int attr_open (const struct perf_event_attr *attr, pid_t tid, int cpu,
		      int cgroup);

#endif
