/* Showing on a terminal how far a slow step has come.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/progress.h"

#include "util/clock.h"
#include "util/log.h"

#define PATIENCE_NS (300 * NS_PER_MS)
#define INTERVAL_NS (100 * NS_PER_MS)

struct progress
progress_begin (size_t count)
{
  return (struct progress){ count, .due = clock_ns (CLOCK_MONOTONIC_COARSE)
					  + PATIENCE_NS };
}

void
progress_step (struct progress *progress, const char *format, ...)
{
  uint64_t now = clock_ns (CLOCK_MONOTONIC_COARSE);
  size_t done = progress->done++;
  if (now < progress->due)
    return;
  progress->due = now + INTERVAL_NS;
  progress->is_shown = true;
  char step[256];
  FORMAT_ARGUMENTS (step, sizeof step, format);
  log_status ("%s: %.0f%%", step,
	      percent_of (MIN (done, progress->count), progress->count));
}

void
progress_end (const struct progress *progress)
{
  if (progress->is_shown)
    log_clear_status ();
}
