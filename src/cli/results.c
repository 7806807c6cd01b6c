/* Checking and writing all the chosen outputs.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/results.h"

#include "cli/overlap.h"
#include "cli/recount.h"
#include "format/load.h"
#include "output/filterspec.h"
#include "output/symspec.h"
#include "profile/python.h"
#include "symbolize/symbolize.h"
#include "util/log.h"

/* Return the index of the baseline's metric that is the same as METRIC, or one too
   high.  */
static uint32_t
baseline_metric (const struct results *results, const struct metric *metric)
{
  return metric_find_same (results->baseline->metrics.items,
			   results->baseline->metrics.count, metric);
}

static bool
refuse_baseline (const struct results *results, const struct metric *after,
		 struct failure *why)
{
  const struct profile *baseline = results->baseline;
  AUTO_FREE char *list
      = metric_list (baseline->metrics.items, baseline->metrics.count, false);
  VECTOR_FOREACH (metric, &results->profile->metrics)
    if (baseline_metric (results, metric) < baseline->metrics.count)
      return fail (why, 0,
		   _ ("the baseline counts %s, not %s; compare what both "
		      "have, with --metric=%s"),
		   list, metric_label (after).text, metric_type (metric));
  return fail (
      why, 0,
      metric_is_native (baseline->metric) && metric_is_native (after)
	  ? _ ("the baseline counts %s, not %s; record both with the same -e")
	  : _ ("the baseline counts %s, not %s; compare two profiles of one "
	       "kind"),
      list, metric_label (after).text);
}

/* A live run knows its metrics before it starts, a saved one once it is read.  */
static bool
choose_metric (const struct results *results, struct failure *why)
{
  struct profile *profile = results->profile;
  const char *name = results->options->plan.metric;
  size_t count = profile->metrics.count;
  if (name == NULL || count == 0)
    return true;
  profile->default_metric
      = metric_find_named (profile->metrics.items, count, name);
  if (profile->default_metric < count)
    return true;
  AUTO_FREE char *list = metric_list (profile->metrics.items, count, true);
  failure_set (why, 0, _ ("unknown metric '%s'; the profile has: %s"), name,
	       list);
  if (strcasecmp (name, METRIC_WALL) == 0
      || strcasecmp (name, METRIC_WAIT) == 0)
    failure_advise (why, _ ("record with --wall to get that one"));
  return false;
}

static bool
check_baseline (const struct results *results, struct failure *why)
{
  const struct profile *profile = results->profile;
  if (results->baseline == NULL || profile->metrics.count == 0)
    return true;
  const struct metric *after
      = &profile->metrics.items[profile->default_metric];
  uint32_t index = baseline_metric (results, after);
  if (index == results->baseline->metrics.count)
    return refuse_baseline (results, after, why);
  const struct metric *before = &results->baseline->metrics.items[index];
  if (metric_name (before).text[0] == '\0')
    log_warning (_ ("neither profile says which event it counts, so "
		    "they may not be comparable; record both again"));
  else if (metric_modes_differ (before, after))
    log_warning (_ ("the baseline does not cover the same of user and "
		    "kernel code, which will show as a change; record "
		    "both with the same -e and --kernel"));
  return true;
}

/* Have PROFILE, which is about to be read, keep any times that PLAN has a use for.  */
static void
ask_for_times (const struct plan *plan, struct profile *profile)
{
  if ((plan->needs & NEED_TIMES) != 0)
    profile->times = times_begin (TIMES_SAVED_BUDGET);
}

bool
results_open (struct results *results, struct failure *why)
{
  const struct options *options = results->options;
  const struct plan *plan = &options->plan;
  results->binaries->keeps_dwarf
      = (plan->needs & NEED_DWARF) != 0
	|| symspec_options_need_lines (&plan->options);
  if (!choose_metric (results, why))
    return false;
  if (plan->baseline != NULL)
    {
      results->baseline = profile_begin ();
      ask_for_times (plan, results->baseline);
      results->binaries->debuginfod.is_allowed = true;
      bool ok = input_load (&plan->baseline, 1,
			    &(struct input_options){
				.executable = plan->options.executable,
				.per_process = (plan->needs & NEED_PIDS) != 0,
				.executable_is_shared = true,
				.needs_times = plan->stretch.to != 0,
				.check_file = overlap_check_baseline,
				.context = plan },
			    results->baseline, results->binaries, why);
      if (!ok || !check_baseline (results, why)
	  || !filterspec_check (results->baseline, &plan->options, why))
	return false;
      recount_baseline (results->baseline);
      symbolize (results->baseline, (plan->needs & NEED_LINES) != 0);
      results->filters[BEFORE]
	  = filterspec_make (results->baseline, &plan->options, false);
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
  profile_end (results->baseline);
  filter_clear (&results->filters[BEFORE]);
  filter_clear (&results->filters[AFTER]);
}

bool
results_load (struct results *results, struct failure *why)
{
  const struct string_list *inputs = &results->options->inputs;
  const struct plan *plan = &results->options->plan;
  struct input_options settings
      = { .executable = plan->options.executable,
	  .per_process
	  = plan->options.per_process || (plan->needs & NEED_PIDS) != 0,
	  .executable_is_shared = plan->baseline != NULL,
	  .wants_code = (plan->needs & NEED_LINES) != 0,
	  .needs_times = plan->stretch.to != 0,
	  .check_file = overlap_check_input,
	  .context = plan };
  results->binaries->debuginfod.is_allowed = true;
  ask_for_times (plan, results->profile);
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
  return filterspec_check (results->profile, &plan->options, why)
	 && choose_metric (results, why) && check_baseline (results, why);
}

static void
name_locations (struct results *results)
{
  const struct plan *plan = &results->options->plan;
  profile_seal (results->profile);
  if ((plan->needs & NEED_SYMBOLS) != 0)
    symbolize (results->profile, (plan->needs & NEED_LINES) != 0);
  results->filters[AFTER] = filterspec_make (results->profile, &plan->options,
					     !plan->options.is_interim);
}

void
results_name (struct results *results)
{
  results->binaries->debuginfod.is_allowed = true;
  name_locations (results);
  if ((results->options->plan.needs & NEED_SYMBOLS) != 0)
    symbolize_trace (results->profile);
}

struct selection
results_selection (const struct results *results, unsigned needs)
{
  const struct plan *plan = &results->options->plan;
  const struct profile *profile = results->profile;
  bool avoids_waits = (needs & NEED_EXECUTION) != 0 && plan->metric == NULL
		      && metric_is_elapsed (
			  &profile->metrics.items[profile->default_metric]);
  return (struct selection){
    .metric = avoids_waits ? 0 : profile->default_metric,
    .without_idle
    = (needs & NEED_ACTIVE_THREADS) != 0 && !plan->options.with_idle,
    .by_address = (needs & NEED_ADDRESSES) != 0,
    .elision = (needs & NEED_NATIVE) != 0 ? ELIDE_PYTHON
	       : (needs & NEED_PYTHON_ALONE) != 0 && !plan->with_interpreter
		   ? ELIDE_INTERPRETER
		   : ELIDE_NOTHING,
    .stretch = plan->stretch,
    .filter = results->filters[AFTER],
  };
}

const struct profile *
results_select (const struct results *results, unsigned needs)
{
  struct selection selection = results_selection (results, needs);
  return select_begin (results->profile, &selection);
}

const struct profile *
results_select_baseline (const struct results *results, unsigned needs)
{
  struct selection selection = results_selection (results, needs);
  selection.metric = baseline_metric (
      results, &results->profile->metrics.items[selection.metric]);
  selection.filter = results->filters[BEFORE];
  return select_begin (results->baseline, &selection);
}

/* Return whether SYMSPEC, which may be NULL, names functions of the interpreter and none of Python.  */
static bool
names_interpreter (const struct profile *profile, const char *symspec)
{
  if (symspec == NULL || !python_is_in (profile))
    return false;
  AUTO_FREE bool *is_hidden = elide_find_interpreter (profile);
  AUTO_FREE bool *is_named
      = xcalloc (profile->functions.count + 1, sizeof *is_named);
  symspec_match (profile, symspec, is_named);
  bool has_hidden = false;
  for (uint32_t i = 0; i < profile->functions.count; i++)
    if (is_named[i] && profile_object_of (profile, i)->kind == OBJECT_PYTHON)
      return false;
    else
      has_hidden |= is_named[i] && is_hidden[i];
  return has_hidden;
}

/* Return the needs of DESTINATION.  To annotate the interpreter takes the samples that would be
   Python's, and no function that was asked for or sampled may seem unused.  */
static unsigned
needs_of (const struct results *results, const struct destination *destination)
{
  const struct plan *plan = &results->options->plan;
  const struct output_format *format = destination->format;
  bool is_named = false;
  if ((format->serves & SERVES_SYMSPECS) != 0)
    VECTOR_FOREACH (symspec, &plan->options.only)
      is_named |= names_interpreter (results->profile, *symspec);
  if ((format->serves & SERVES_ANNOTATION) != 0)
    return is_named || plan->with_interpreter
		   || plan->options.style != ANNOTATE_SOURCE
		   || names_interpreter (results->profile,
					 destination->argument)
	       ? format->needs | NEED_NATIVE
	       : format->needs;
  return is_named
		 || (plan->options.unused
		     && (format->serves & SERVES_CODE) != 0)
	     ? format->needs & ~(unsigned) NEED_PYTHON_ALONE
	     : format->needs;
}

static bool
write_output (const struct results *results, struct destination *destination)
{
  unsigned needs = needs_of (results, destination);
  struct output_job job = { .options = &results->options->plan.options,
			    .profile = results_select (results, needs),
			    .binaries = results->binaries };
  if (results->baseline != NULL
      && (destination->format->serves & SERVES_BASELINE) != 0)
    job.baseline = results_select_baseline (results, needs);
  struct failure why;
  bool ok = destination_write (destination, job, &why);
  if (!ok)
    log_error ("%s", why.message);
  select_end (job.baseline);
  select_end (job.profile);
  return ok;
}

/* Write the outputs that go to pipes, devices and stdout, or else all others.  */
static bool
write_outputs (const struct results *results, bool to_streams)
{
  bool ok = true;
  VECTOR_FOREACH (destination, &results->options->plan.destinations)
    if (to_streams
	== (destination->is_special || destination_is_stdout (destination)))
      ok &= write_output (results, destination);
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
  name_locations (results);
  return write_outputs (results, false);
}
