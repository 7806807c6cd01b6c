/* Repeating the account of a saved profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/recount.h"

#include "util/clock.h"
#include "util/log.h"

/* Our own accounts are far shorter.  */
#define REMARK_LIMIT 100

/* Sums, gmon files and older pprof files have no account, but the figures of what they lack.  */
static void
recount_figures (const struct profile *profile)
{
  const struct profile_run *run = &profile->run;
  if (run->lost != 0)
    log_line (
	LOG_NORMAL,
	_ ("When this was recorded, %" PRIu64 " records (%.1f%%) were lost."),
	run->lost, percent_of (run->lost, run->lost + run->received));
  if (run->skipped > run->received / 100 + 1)
    log_line (LOG_NORMAL,
	      _ ("When this was recorded, the kernel skipped %" PRIu64
		 " samples (%.1f%%)."),
	      run->skipped,
	      percent_of (run->skipped, run->skipped + run->received));
  if (run->throttled_ns >= NS_PER_MS)
    log_line (LOG_NORMAL,
	      _ ("When this was recorded, the kernel throttled sampling for "
		 "up to %.3f s."),
	      clock_seconds (run->throttled_ns));
  double marked
      = percent_of (profile_marked_weight (profile, profile->default_metric),
		    profile->metrics.items[profile->default_metric].weight);
  if (marked >= 0.05)
    log_line (
	LOG_NORMAL,
	_ ("%.1f%% of the stacks lack frames, so totals may be too low."),
	marked);
}

void
recount_saved (const struct profile *profile)
{
  if (profile->account.count == 0)
    {
      recount_figures (profile);
      return;
    }
  log_line (LOG_NORMAL, "=== %s ===", _ ("account of the recorded run"));
  for (size_t i = 0; i < MIN (profile->account.count, REMARK_LIMIT); i++)
    {
      const struct remark *remark = &profile->account.items[i];
      log_line (remark->is_warning ? LOG_WARNING : LOG_NORMAL, "%s",
		remark->text);
    }
}

void
recount_baseline (const struct profile *baseline)
{
  for (size_t i = 0; i < MIN (baseline->account.count, REMARK_LIMIT); i++)
    if (baseline->account.items[i].is_warning)
      log_warning (_ ("in the baseline: %s"), baseline->account.items[i].text);
}
