/* Saying what the selection has come to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/selection.h"

#include "util/log.h"

/* Warn unless the TIMES, of the profile or else of the baseline, give just the stretch that is WANTED.  */
static void
warn_of_rounding (const struct times *times, struct stretch wanted,
		  bool is_baseline)
{
  struct stretch got = times_round (times, wanted);
  uint64_t end = MIN (got.to, times->length_ns);
  if (got.from >= times->length_ns)
    log_warning (is_baseline ? _ ("nothing of the baseline is selected, as it "
				  "ends at %.3f s; give an earlier --time")
			     : _ ("nothing is selected, as the profile ends "
				  "at %.3f s; give an earlier --time"),
		 clock_seconds (times->length_ns));
  else if (got.from != wanted.from || end != MIN (wanted.to, times->length_ns))
    log_warning (
	is_baseline
	    ? _ ("the baseline keeps times to %.3f s, so --time got %.3f-%.3f "
		 "of it")
	    : _ ("the profile keeps times to %.3f s, so --time got %.3f-%.3f"),
	clock_seconds (moment_tick_ns (times->shift)),
	clock_seconds (got.from), clock_seconds (end));
}

/* SELECTED lies within the run, and has no weight.  */
static void
warn_of_emptiness (const struct profile *selected)
{
  bool has_wall = false;
  VECTOR_FOREACH (metric, &selected->metrics)
    has_wall |= metric_is_elapsed (metric) && metric != selected->metric;
  if (selected->run.paused_ns > selected->run.duration_ns / 2)
    log_warning (_ ("nothing is selected, as sampling was paused then; give "
		    "another --time"));
  else if (selected->run.lost != 0)
    log_warning (_ ("nothing is selected, as records were lost then; give "
		    "another --time, or record again with a lower -F"));
  else if (has_wall)
    log_warning (
	_ ("nothing is selected, as the stretch has no samples; give a wider "
	   "--time, or see with --metric=wall what the threads did"));
  else
    log_warning (
	_ ("nothing is selected, as the stretch has no samples; give a wider "
	   "--time, or record with --wall to see what the threads did"));
}

/* Say which option leaves nothing of the profile, unless that matches nothing at all.  */
static void
explain_filter (const struct results *results, const struct profile *selected)
{
  const struct profile *whole = results->profile;
  const struct filter *filter = &results->filters[AFTER];
  if ((filter->tasks != NULL
       && memchr (filter->tasks, true, whole->tasks.count) == NULL)
      || (filter->focus != NULL
	  && memchr (filter->focus, true, whole->functions.count) == NULL))
    log_warning (_ ("nothing is selected"));
  else
    log_warning (
	_ ("nothing is selected, as no %s is left by all of the "
	   "options together; leave one out, or give another --metric"),
	selected->metric->name);
}

static void
check_baseline (const struct results *results, const struct profile *selected)
{
  const struct profile *before
      = results_select_baseline (results, NEED_ACTIVE_THREADS);
  if (select_is_timed (before))
    warn_of_rounding (before->times, results->options->plan.stretch, true);
  if (selected->filter_text != NULL && before->metric->weight == 0
      && before->whole_weight != 0)
    log_warning (
	_ ("nothing of the baseline is selected; give names that both "
	   "profiles have, as ids differ from run to run"));
  select_end (before);
}

void
selection_tell (const struct results *results)
{
  struct stretch wanted = results->options->plan.stretch;
  if (wanted.to != 0 ? results->profile->times->length_ns == 0
		     : results->filters[AFTER].text == NULL)
    return;
  const struct profile *selected
      = results_select (results, NEED_ACTIVE_THREADS);
  AUTO_FREE char *heading = select_describe (selected);
  log_line (LOG_NORMAL, "%s", heading);
  if (wanted.to != 0)
    warn_of_rounding (selected->times, wanted, false);
  if (results->baseline != NULL)
    check_baseline (results, selected);
  if ((wanted.to == 0 || select_length (selected) != 0)
      && selected->metric->weight == 0 && selected->whole_weight != 0)
    {
      if (selected->filter_text != NULL)
	explain_filter (results, selected);
      else
	warn_of_emptiness (selected);
    }
  select_end (selected);
  profile_add_remark (results->profile, (struct remark){ .text = heading });
}
