/* Adding one sample to the profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_SAMPLE_H
#define COLLECT_SAMPLE_H 1

#include "collect/state.h"

/* Unwind the sample EVENT, which came from THREAD, and count it.  */
extern void sample_add (struct collector *collector, struct thread *thread,
			const struct event *event);

#endif
