/* Writing the outputs in the middle of a run.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_SNAPSHOT_H
#define CLI_SNAPSHOT_H 1

#include <sys/types.h>

#include "cli/results.h"
#include "collect/collect.h"
#include "perf/priority.h"

/* A child process does the writing.  It sees the profile as it was at the fork,
   and sampling goes on however slow the disk is.  It dies with us.  Set RESULTS, which is
   borrowed, and leave the rest zero.  */
struct snapshot
{
  struct results *results;
  /* The child, while there is one.  */
  pid_t writer;
};

/* Start writing what COLLECTOR has gathered in DURATION_NS, with its weights
   multiplied by SCALE, without the raised PRIORITY.  The last snapshot must be
   done.  A failure is only reported, since the next time may go better.  */
extern void snapshot_start (struct snapshot *snapshot,
			    struct collector *collector, uint64_t duration_ns,
			    double scale, const struct priority *priority);

/* Return whether no snapshot is being written; with WAIT, wait for that.  */
extern bool snapshot_is_done (struct snapshot *snapshot, bool wait);

#endif
