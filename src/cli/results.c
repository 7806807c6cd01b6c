/* Checking and writing all the chosen outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/results.h"

#include "cli/overlap.h"
#include "format/load.h"
#include "profile/select.h"
#include "symbolize/symbolize.h"
#include "util/log.h"

/* Every source has one metric, so no option chooses.  */
static const struct selection selection = { .metric = 0 };

/* A live run knows its event before it starts, a saved one once it is read.  */
static bool
check_baseline (const struct results *results, struct failure *why)
{
  const struct metric *after = results->profile->metric;
  if (results->whole_baseline == NULL || after == NULL)
    return true;
  const struct metric *before = results->whole_baseline->metric;
  if (!metric_is_same (before, after))
    return fail (
	why, 0,
	metric_is_native (before) && metric_is_native (after)
	    ? _ (
		"the baseline counts %s, not %s; record both with the same -e")
	    : _ ("the baseline counts %s, not %s; compare two profiles of one "
		 "kind"),
	metric_label (before).text, metric_label (after).text);
  if (metric_name (before).text[0] == '\0')
    log_warning (_ ("neither profile says which event it counts, so "
		    "they may not be comparable; record both again"));
  else if (metric_modes_differ (before, after))
    log_warning (_ ("the baseline does not cover the same of user and "
		    "kernel code, which will show as a change; record "
		    "both with the same -e and --kernel"));
  return true;
}

bool
results_open (struct results *results, struct failure *why)
{
  const struct options *options = results->options;
  const struct plan *plan = &options->plan;
  if (plan->baseline != NULL)
    {
      results->whole_baseline = profile_begin ();
      results->binaries->debuginfod.is_allowed = true;
      bool ok = input_load (
	  &plan->baseline, 1,
	  &(struct input_options){ .executable = plan->options.executable,
				   .executable_is_shared = true,
				   .check_file = overlap_check_baseline,
				   .context = plan },
	  results->whole_baseline, results->binaries, why);
      if (!ok || !check_baseline (results, why))
	return false;
      symbolize (results->whole_baseline, (plan->needs & NEED_LINES) != 0);
      results->baseline = select_begin (results->whole_baseline, &selection);
      results->binaries->debuginfod.is_allowed = false;
    }
  VECTOR_FOREACH (destination, &plan->destinations)
    {
      if (!destination_open (destination, &plan->options, results->baseline,
			     why))
	return false;

      /* A sum may replace its inputs, so it must be on the disk first.  */
      destination->folder.durable
	  = options->run.interval_ns != 0
	    || (plan->options.force && options->inputs.count != 0
		&& destination->format->target == TO_FOLDER);
    }
  return overlap_check_outputs (plan, why);
}

void
results_close (struct results *results)
{
  select_end (results->selected);
  select_end (results->baseline);
  profile_end (results->whole_baseline);
}

bool
results_load (struct results *results, struct failure *why)
{
  const struct string_list *inputs = &results->options->inputs;
  const struct plan *plan = &results->options->plan;
  struct input_options settings
      = { .executable = plan->options.executable,
	  .per_process = plan->options.per_process,
	  .executable_is_shared = plan->baseline != NULL,
	  .wants_code = (plan->needs & NEED_LINES) != 0,
	  .check_file = overlap_check_input,
	  .context = plan };
  results->binaries->debuginfod.is_allowed = true;
  if (!input_load (inputs->items, inputs->count, &settings, results->profile,
		   results->binaries, why))
    return false;

  VECTOR_FOREACH (destination, &plan->destinations)
    {
      const struct output_format *format = destination->format;
      if ((format->needs & NEED_STACKS) != 0 && results->profile->is_flat)
	return fail (why, 0,
		     _ ("--%s needs whole stacks, which gmon files do not "
			"hold; save the run with --pprof, or use --report"),
		     format->name);
    }
  return check_baseline (results, why);
}

static void
name_and_select (struct results *results)
{
  unsigned needs = results->options->plan.needs;
  profile_seal (results->profile);
  if ((needs & NEED_SYMBOLS) != 0)
    symbolize (results->profile, (needs & NEED_LINES) != 0);
  results->selected = select_begin (results->profile, &selection);
}

void
results_select (struct results *results)
{
  results->binaries->debuginfod.is_allowed = true;
  name_and_select (results);
  if ((results->options->plan.needs & NEED_SYMBOLS) != 0)
    symbolize_trace (results->profile);
}

/* Write the outputs that go to pipes, devices and stdout, or else all others.  */
static bool
write_outputs (const struct results *results, bool to_streams)
{
  const struct plan *plan = &results->options->plan;
  struct output_job job = { .options = &plan->options,
			    .profile = results->selected,
			    .baseline = results->baseline,
			    .binaries = results->binaries };
  bool ok = true;
  VECTOR_FOREACH (destination, &plan->destinations)
    {
      struct failure why;
      if (to_streams
	  != (destination->is_special || destination_is_stdout (destination)))
	continue;
      if (!destination_write (destination, job, &why))
	{
	  log_error ("%s", why.message);
	  ok = false;
	}
    }
  return ok;
}

bool
results_write (const struct results *results)
{
  /* A reader that is slow or missing must not cost a file.  */
  bool ok = write_outputs (results, false);
  return write_outputs (results, true) && ok;
}

bool
results_write_files (struct results *results)
{
  results->options->plan.options.is_interim = true;
  name_and_select (results);
  return write_outputs (results, false);
}
