/* The command that would tell the user most next.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/next.h"

#include "record/diagnose.h"
#include "store/lines.h"
#include "util/log.h"
#include "util/text.h"

/* From this percentage on, one function is the question.  */
#define DOMINANT 30

/* A longer command is not repeated.  */
#define COMMAND_LIMIT 400

static void
add_word (char **command, const char *word)
{
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTU"
			      "VWXYZ0123456789_-+=/.,:@%";
  if (*command != NULL && strlen (*command) > COMMAND_LIMIT)
    return;
  if (word[0] != '\0' && word[strspn (word, plain)] == '\0')
    {
      text_append (command, " ", xstrdup (word));
      return;
    }
  text_append (command, " ", xstrdup ("'"));
  for (size_t length; *word != '\0' && strlen (*command) <= COMMAND_LIMIT;
       word += length + (word[length] != '\0'))
    {
      length = strcspn (word, "'");
      text_append (command, "",
		   xasprintf ("%.*s%s", (int) length, word,
			      word[length] != '\0' ? "'\\''" : ""));
    }
  text_append (command, "", xstrdup ("'"));
}

/* Offer OPTION for the SAVED profile or, if that is NULL, with the arguments of this run.  */
static void
offer (const struct options *options, const char *option, const char *saved)
{
  bool is_live = saved == NULL && options->inputs.count == 0;
  AUTO_FREE char *command
      = is_live && getenv ("SUDO_USER") != NULL && geteuid () == 0
	    ? xstrdup ("sudo")
	    : NULL;
  add_word (&command, options->arguments[0]);
  text_append (&command, " ",
	       xasprintf ("%s%s", option, saved != NULL ? " -i" : ""));
  if (saved != NULL)
    add_word (&command, saved);
  if (saved != NULL && options->plan.options.executable != NULL)
    {
      add_word (&command, "-x");
      add_word (&command, options->plan.options.executable);
    }
  for (size_t i = 1; saved == NULL && options->arguments[i] != NULL; i++)
    add_word (&command, options->arguments[i]);

  /* What had to be escaped would not be the same command.  */
  if (strlen (command) <= COMMAND_LIMIT
      && command[text_safe_length (command)] == '\0')
    log_heading (_ ("Next: %s"), command);
  else
    log_heading (_ ("Next: run it again with %s"), option);
}

static bool
has_several_programs (const struct profile *profile)
{
  AUTO (map_clear) struct map weights = { 0 };
  uint64_t most = 0;
  VECTOR_FOREACH (total, &profile->totals)
    if (total->figure.weight != 0)
      {
	uint64_t *sum = map_at (
	    &weights,
	    (uintptr_t) profile->tasks.items[total->task].process_name);
	*sum += total->figure.weight;
	most = MAX (most, *sum);
      }
  return percent_of (most, profile->metric->weight) < 90;
}

static const char *
choose_report (const struct profile *profile, uint32_t hottest, double share,
	       bool has_stacks)
{
  const struct object *object = profile_object_of (profile, hottest);
  bool has_lines
      = profile->functions.items[hottest].file != NULL
	|| (object->binary != NULL && lines_are_near (object->binary));
  if (has_stacks && has_several_programs (profile))
    return "--report=processes,objects";
  if (share >= DOMINANT && object_is_code (object)
      && !object_is_library (object) && has_lines)
    return "--report=lines";
  if (!has_stacks)
    return "--report=objects,flat --min=0.5";
  return share >= DOMINANT && object_is_of_system (object) ? "--report=callers"
							   : "--report=tree";
}

/* Return the output of PLAN that is best to go on from, or NULL.  */
static const struct destination *
find_sequel (const struct plan *plan)
{
  const struct destination *best = NULL;
  VECTOR_FOREACH (destination, &plan->destinations)
    if (!destination->is_special
	&& destination->format->sequel
	       > (best != NULL ? best->format->sequel : SEQUEL_NONE))
      best = destination;
  return best;
}

void
next_offer (const struct options *options, const struct run_report *report,
	    const struct profile *profile, uint32_t hottest, double share)
{
  const struct destination *saved = find_sequel (&options->plan);
  enum output_sequel sequel
      = saved != NULL ? saved->format->sequel : SEQUEL_NONE;
  if (report != NULL && report->unsampled_children != 0
      && !report->settings.with_children)
    offer (options, "--children", NULL);
  else if (report != NULL && diagnose_wants_wall (report))
    offer (options, "--wall", NULL);
  else if (hottest == PROFILE_NONE)
    return;
  else if (sequel == SEQUEL_BROWSER)
    log_heading (_ ("Next: open %s in a browser"), saved->argument);
  else if (saved != NULL)
    offer (options,
	   choose_report (profile, hottest, share,
			  sequel == SEQUEL_STACKS && !profile->is_flat),
	   saved->argument);
  else if (options->plan.destinations.count == 0)
    offer (options, choose_report (profile, hottest, share, !profile->is_flat),
	   NULL);
  else
    log_heading (_ ("Next: run it again with %s"),
		 choose_report (profile, hottest, share, !profile->is_flat));
}
