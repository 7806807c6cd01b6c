/* How every run ends: the selection, the outputs, the top ten and what to do next.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/answer.h"

#include "cli/digest.h"
#include "cli/next.h"
#include "cli/selection.h"
#include "symbolize/symbolize.h"
#include "util/log.h"

static bool
has_only_files (const struct plan *plan)
{
  VECTOR_FOREACH (destination, &plan->destinations)
    if (destination_is_stdout (destination)
	|| destination_is_descriptor (destination))
      return false;
  return true;
}

bool
answer_give (struct results *results, const struct run_report *report)
{
  const struct plan *plan = &results->options->plan;
  if (plan_is_top_alone (plan))
    return true;
  selection_tell (results);
  if (!results_write (results))
    return false;
  if (!has_only_files (plan) || !log_wants (LOG_NORMAL))
    return true;

  /* Outputs that need no names are not worth a download.  */
  results->binaries->debuginfod.is_allowed = false;
  if ((plan->needs & NEED_SYMBOLS) == 0)
    symbolize (results->profile, false);
  const struct profile *profile
      = results_select (results, NEED_ACTIVE_THREADS | NEED_PYTHON_ALONE);
  double share = 0;
  uint32_t hottest = digest_print (profile, plan->options.inlines, &share);
  next_offer (results->options, report, profile, hottest, share);
  select_end (profile);
  return true;
}
