/* Finding the stacks of many samples at once, so that their waits for memory overlap.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_PREVIEW_H
#define COLLECT_PREVIEW_H 1

#include "collect/state.h"

/* Find the stacks of those of the COUNT SAMPLES, which come next, that have only plain frames of
   user code.  Nothing is counted.  */
extern void preview_samples (struct collector *collector,
			     const struct event *samples, size_t count);

/* If the stack of the sample EVENT of THREAD was found, and still holds, fill *PATH and all of CHAIN
   but its frames, and return true.  */
extern bool preview_recall (struct collector *collector,
			    const struct thread *thread,
			    const struct event *event, struct callchain *chain,
			    struct stack_path *path);

extern void preview_clear (struct preview *preview);

#endif
