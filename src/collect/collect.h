/* From events to a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_COLLECT_H
#define COLLECT_COLLECT_H 1

#include "collect/state.h"

/* Return a collector that adds to PROFILE, which has its metric, and finds
   files through BINARIES.  Release it with collect_end, which accepts NULL.  */
extern struct collector *collect_begin (const struct collect_options *options,
					struct profile *profile,
					struct binaries *binaries);
extern void collect_end (struct collector *collector);

/* Return the sink that feeds COLLECTOR.  Events must come in order of time.  */
extern struct event_sink collect_sink (struct collector *collector);

/* Complete the profile and the account, for --wall as of the timelines' END_TIME.  No more events may come.  */
extern void collect_finish (struct collector *collector);

#endif
