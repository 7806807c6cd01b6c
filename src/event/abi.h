/* The perf_event interface, with what older headers lack.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef EVENT_ABI_H
#define EVENT_ABI_H 1

#include <linux/perf_event.h>

#include "util/system.h"

/* Linux 4.17.  */
#define ABI_MISC_SWITCH_OUT_PREEMPT (1U << 14)
/* Linux 5.12.  */
#define ABI_MISC_MMAP_BUILD_ID (1U << 14)

/* Linux 5.13.  */
#define ABI_PMU_TYPE_SHIFT 32

/* Linux 6.0.  */
#define ABI_FORMAT_LOST (UINT64_C (1) << 4)

#endif
