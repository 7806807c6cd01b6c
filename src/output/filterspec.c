/* What --task, --focus and --ignore come to in one profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/filterspec.h"

#include "output/near.h"
#include "output/symspec.h"
#include "output/taskspec.h"
#include "util/log.h"
#include "util/text.h"

bool
filterspec_check (const struct profile *profile,
		  const struct output_options *options, struct failure *why)
{
  if (profile->is_flat && filterspec_needs_stacks (options))
    return fail (why, 0,
		 _ ("--focus and --ignore need whole stacks, which gmon files "
		    "do not hold; save the run with --pprof, or hide rows "
		    "with --only and --exclude"));
  bool has_tasks = !profile->is_flat;
  VECTOR_FOREACH (task, &profile->tasks)
    has_tasks |= task->pid != 0;
  return has_tasks || options->tasks.count == 0
	 || fail (why, 0,
		  _ ("--task needs processes, which these gmon files do not "
		     "tell apart; save the run with --pprof"));
}

static void
explain_task (const struct profile *profile, const char *spec)
{
  struct near near = { .wanted = spec };
  VECTOR_FOREACH (task, &profile->tasks)
    {
      near_add (&near, task->process_name);
      near_add (&near, task->thread_name);
    }
  AUTO_FREE char *list = near_list (&near);
  AUTO_FREE bool *functions
      = xcalloc (profile->functions.count, sizeof *functions);

  struct failure why;
  failure_set (&why, 0, _ ("no process or thread in the profile matches '%s'"),
	       spec);
  if (symspec_match (profile, spec, functions) != 0)
    failure_advise (&why, _ ("it is code, whose stacks --focus=%s selects"),
		    spec);
  else if (list != NULL)
    failure_advise (&why, _ ("near names: %s"), list);
  else
    failure_advise (&why, "%s",
		    _ ("--report=processes,threads lists those that it has"));
  log_warning ("%s", why.message);
}

static bool *
match_tasks (const struct profile *profile, const struct string_list *specs,
	     bool warns)
{
  bool *matched = xcalloc (profile->tasks.count, sizeof *matched);
  VECTOR_FOREACH (spec, specs)
    {
      bool has_match = false;
      for (size_t i = 0; i < profile->tasks.count; i++)
	if (taskspec_fits (*spec, &profile->tasks.items[i]))
	  has_match = matched[i] = true;
      if (!has_match && warns)
	explain_task (profile, *spec);
    }
  return matched;
}

static void
describe (struct filter *filter, const char *option,
	  const struct string_list *specs)
{
  VECTOR_FOREACH (spec, specs)
    text_append (&filter->text, " ", xasprintf ("%s=%s", option, *spec));
}

struct filter
filterspec_make (const struct profile *profile,
		 const struct output_options *options, bool warns)
{
  struct filter filter = { 0 };
  if (options->tasks.count != 0)
    filter.tasks = match_tasks (profile, &options->tasks, warns);
  if (options->focus.count != 0)
    filter.focus
	= symspec_match_all (profile, "--focus", &options->focus, warns);
  if (options->ignore.count != 0)
    filter.ignore
	= symspec_match_all (profile, "--ignore", &options->ignore, warns);
  describe (&filter, "--task", &options->tasks);
  describe (&filter, "--focus", &options->focus);
  describe (&filter, "--ignore", &options->ignore);
  return filter;
}
