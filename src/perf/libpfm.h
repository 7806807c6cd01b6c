/* libpfm4, loaded when an event is named.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PERF_LIBPFM_H
#define PERF_LIBPFM_H 1

#include <linux/perf_event.h>

/* After the kernel's header, so that libpfm4 leaves out its own copy.  */
#include <perfmon/pfmlib_perf_event.h>

#include "util/failure.h"

/* Linking it would cost every run more than the rest of starting does, as its
   tables of events need a megabyte of relocations.  */
struct libpfm
{
  __typeof__ (pfm_strerror) *strerror;
  __typeof__ (pfm_get_pmu_info) *get_pmu_info;
  __typeof__ (pfm_get_event_next) *get_event_next;
  __typeof__ (pfm_get_event_info) *get_event_info;
  __typeof__ (pfm_get_os_event_encoding) *get_os_event_encoding;
};

/* Load and start the library, for good, and fill *PFM.  */
extern bool libpfm_load (struct libpfm *pfm, struct failure *why);

#endif
