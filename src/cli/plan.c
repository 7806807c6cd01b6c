/* From the options that were given to the outputs that a run has.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/plan.h"

#include "cli/argument.h"
#include "cli/outputs.h"
#include "output/filterspec.h"
#include "output/symspec.h"
#include "output/taskspec.h"

struct destination *
plan_choose (struct plan *plan, size_t index)
{
  struct destination *destination = &plan->destinations.items[index];
  if (destination->format == NULL
      && output_formats[index]->target == TO_FOLDER)
    destination->argument = ".";
  destination->format = output_formats[index];
  return destination;
}

/* Return a destination that has been chosen and SERVES an option, or NULL.  */
static struct destination *
find_server (struct plan *plan, enum output_serves serves)
{
  VECTOR_FOREACH (destination, &plan->destinations)
    if (destination->format != NULL
	&& (destination->format->serves & serves) != 0)
      return destination;
  return NULL;
}

struct destination *
plan_imply (struct plan *plan, enum output_serves serves)
{
  struct destination *chosen = find_server (plan, serves);
  if (chosen != NULL)
    return chosen;
  size_t format = 0;
  while ((output_formats[format]->serves & serves) == 0)
    format++;
  return plan_choose (plan, format);
}

/* Add what the options need to what the formats do.  */
static void
add_needs (struct plan *plan)
{
  const struct output_options *output = &plan->options;
  if (plan->destinations.count == 0 || plan->has_top
      || filterspec_is_given (output))
    plan->needs |= NEED_SYMBOLS;
  /* A stack passes through a function's inlined copies too.  */
  if ((output->inlines && (plan->needs & NEED_SYMBOLS) != 0)
      || symspec_options_need_lines (output)
      || filterspec_needs_stacks (output))
    plan->needs |= NEED_LINES;
  if (filterspec_needs_stacks (output))
    plan->needs |= NEED_STACKS;
  if (plan->has_top)
    plan->needs |= NEED_IDS | NEED_PIDS;
  if (output->per_process)
    plan->needs |= NEED_IDS;
  VECTOR_FOREACH (spec, &output->tasks)
    plan->needs |= NEED_PIDS | (taskspec_needs_ids (*spec) ? NEED_IDS : 0);
  if (plan->stretch.to != 0)
    plan->needs |= NEED_TIMES;
}

void
plan_finish (struct plan *plan)
{
  const struct output_options *output = &plan->options;
  bool has_sources = plan->has_top;
  VECTOR_FOREACH (destination, &plan->destinations)
    has_sources |= destination->format != NULL
		   && (destination_needs (destination) & NEED_SOURCES) != 0;
  if (!has_sources
      && (output->kernel_dir != NULL || output->source_dirs.count != 0))
    plan_imply (plan, SERVES_ANNOTATION);
  if (output->static_call_graph || output->unused)
    plan_imply (plan, SERVES_CODE);
  if (plan->baseline != NULL && plan->has_top
      && find_server (plan, SERVES_BASELINE) == NULL)
    argument_error (_ ("--top shows no comparison; give --baseline with "
		       "--report or --flamegraph"));
  if (plan->baseline != NULL)
    plan_imply (plan, SERVES_BASELINE);
  if (output->only.count + output->exclude.count != 0)
    plan_imply (plan, SERVES_SYMSPECS);
  if (output->min >= 0 && !plan->has_top)
    plan_imply (plan, SERVES_MIN);
  plan->destinations.count = 0;
  for (size_t i = 0; i < output_format_count; i++)
    if (plan->destinations.items[i].format != NULL)
      plan->destinations.items[plan->destinations.count++]
	  = plan->destinations.items[i];
  const struct destination *on_stdout = NULL;
  VECTOR_FOREACH (destination, &plan->destinations)
    {
      plan->needs |= destination_needs (destination);
      if (!destination_is_stdout (destination))
	continue;

      /* Reports for people may follow each other; data may not.  */
      if (on_stdout != NULL
	  && (on_stdout->format->target == TO_FILE
	      || destination->format->target == TO_FILE))
	argument_error (_ ("--%s and --%s would both write to standard "
			   "output; name a file"),
			on_stdout->format->name, destination->format->name);
      on_stdout = destination;
    }
  add_needs (plan);
}
