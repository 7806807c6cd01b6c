/* Choosing the functions to annotate, and what is charged to them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/choice.h"

#include <math.h>

#include "analysis/self.h"
#include "annotate/headers.h"
#include "output/symspec.h"
#include "symbolize/symbolize.h"
#include "util/alloc.h"

/* Return a profile with the locations of PROFILE, named from DWARF in the
   objects that are ASKED, or in all if that is NULL.  */
static struct profile *
name_with_lines (const struct profile *profile, const bool *asked)
{
  struct profile *copy = profile_begin ();
  for (uint32_t i = 0; i < profile->objects.count; i++)
    {
      const struct object *object = &profile->objects.items[i];
      profile_object (copy, object->kind, object->path, NULL, i);
      if (asked == NULL || asked[i])
	copy->objects.items[i].binary = object->binary;
    }
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      profile_location (copy, at->object, at->vaddr);
      if (copy->objects.items[at->object].binary == NULL)
	profile_name_plainly (copy, i, profile_function_at (profile, i)->name,
			      false);
    }
  symbolize (copy, true);
  return copy;
}

/* Mark as WANTED each function of PROFILE whose code holds something that
   SPEC matches in NAMED, which has the same locations.  Set *NAMES_HEADER if
   that is of a system header.  */
static bool
mark_matches (const struct profile *profile, const struct profile *named,
	      const char *spec, bool *wanted, bool *names_header)
{
  AUTO_FREE bool *matched
      = xcalloc (named->functions.count + 1, sizeof *matched);
  bool any = symspec_match (named, spec, matched) != 0;
  for (size_t i = 0; i < named->functions.count; i++)
    *names_header
	|= matched[i] && headers_have (named->functions.items[i].file);
  for (uint32_t i = 0; i < named->locations.count; i++)
    {
      const struct location *at = &named->locations.items[i];
      for (uint32_t j = 0; j < at->frame_count; j++)
	if (matched[profile_frames (named, at)[j].function])
	  wanted[profile_real_function (profile, i)] = true;
    }
  return any;
}

/* Reading the DWARF of every object is slow, so it is done only for a SPEC
   that may name a file or a function that is always inlined.  Otherwise inlined
   copies are looked for just in the objects that have the function.  */
static bool
mark_spec (const struct profile *profile, const char *spec, bool *wanted,
	   bool *names_header, struct failure *why)
{
  bool any = mark_matches (profile, profile, spec, wanted, names_header);
  AUTO_FREE bool *asked = xcalloc (profile->objects.count + 1, sizeof *asked);
  for (size_t i = 0; i < profile->functions.count; i++)
    asked[profile->functions.items[i].object] |= wanted[i];

  struct profile *named = name_with_lines (
      profile, any && !symspec_needs_lines (spec) ? asked : NULL);
  any |= mark_matches (profile, named, spec, wanted, names_header);
  if (!any)
    {
      VECTOR_FOREACH (task, &profile->tasks)
	profile_task (named, task);
      symspec_explain (named, "--annotate", spec, why);
    }
  profile_end (named);
  return any;
}

static void
gather (const struct profile *profile, const bool *wanted,
	const uint64_t *weights, struct choice *choice)
{
  choice->charges = charges_make (profile, wanted);
  const struct charge *all = choice->charges.items;
  for (size_t i = 0; i < choice->charges.count;)
    {
      struct chosen chosen
	  = { .function = (uint32_t) (all[i].key >> 32), .charges = &all[i] };
      chosen.weight = weights[chosen.function];
      for (; i < choice->charges.count && all[i].key >> 32 == chosen.function;
	   i++, chosen.charge_count++)
	charges_add (&chosen.tally, &all[i]);
      VECTOR_PUSH (&choice->all, chosen);
    }
}

/* Of the functions that were asked for, keep those that reach the level with
   their calls; if none does, the level is not what the user cares about.  */
static void
drop_cold (struct choice *choice)
{
  size_t kept = 0;
  VECTOR_FOREACH (chosen, &choice->all)
    {
      const struct tally *tally = &chosen->tally;
      if ((double) tally->self.weight + (double) tally->calls.weight
	  >= choice->least_weight)
	choice->all.items[kept++] = *chosen;
    }
  if (kept != 0)
    choice->all.count = kept;
  else
    choice->least_weight = 0;
}

static int
compare_heat (const void *left, const void *right)
{
  const struct chosen *a = left;
  const struct chosen *b = right;
  int order = COMPARE (b->weight, a->weight);
  order = order ?: COMPARE (b->tally.calls.weight, a->tally.calls.weight);
  return order ?: COMPARE (a->function, b->function);
}

/* As in pmcannotate, LEVEL is rounded down to whole samples.  The factors
   keep rounding errors from turning 29% of 100 into 28, or from leaving out a
   function that has just enough.  */
static double
weight_of_level (const struct profile *profile, double level)
{
  double samples = (double) profile->metric->samples;
  if (profile->metric->samples == 0)
    return level / 100 * (double) profile->metric->weight * (1 - 1e-14);
  return floor (level * samples / 100 * (1 + 1e-14)) / samples
	 * (double) profile->metric->weight * (1 - 1e-14);
}

/* Return, for the caller to free, what the lines of each function are charged.  */
static uint64_t *
weigh (const struct output_job *job, struct choice *choice)
{
  const struct profile *profile = job->profile;
  uint64_t *weights = xcalloc (profile->functions.count + 1, sizeof *weights);
  bool has_lines = job->options->style != ANNOTATE_ASSEMBLY;
  if (has_lines)
    hotlines_begin (&choice->hotlines);
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      const struct total *total = &profile->totals.items[i];
      weights[has_lines ? choice->hotlines.functions[i]
			: profile_real_function (
			    profile, profile_leaf (profile, total))]
	  += total->figure.weight;
    }
  return weights;
}

bool
choice_make (const struct output_job *job, struct subjects *subjects,
	     struct sources *sources, struct choice *choice,
	     struct failure *why)
{
  const struct profile *profile = job->profile;
  const struct output_options *options = job->options;
  size_t count = profile->functions.count;
  AUTO_FREE bool *wanted = xcalloc (count + 1, sizeof *wanted);
  *choice = (struct choice){ .least_weight
			     = weight_of_level (profile, options->level) };
  bool with_headers = options->inlines;
  if ((job->argument != NULL
       && !mark_spec (profile, job->argument, wanted, &with_headers, why))
      || (choice->is_asked = symspec_select (profile, options, why)) == NULL)
    return false;
  for (size_t i = 0; job->argument != NULL && i < count; i++)
    choice->is_asked[i] &= wanted[i];

  choice->hotlines
      = (struct hotlines){ profile,
			   subjects,
			   sources,
			   with_headers || options->style == ANNOTATE_ASSEMBLY,
			   .least = (uint64_t) choice->least_weight,
			   .wanted
			   = job->argument != NULL || options->only.count != 0
				 ? choice->is_asked
				 : NULL };
  AUTO_FREE uint64_t *weights = weigh (job, choice);
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_FUNCTION);
  for (size_t i = 0; i < count; i++)
    {
      bool may_be_hot = job->argument == NULL && choice->is_asked[i]
			&& (weights[i] != 0
			    || (options->level == 0 && self[i].weight != 0));
      choice->has_any_level |= may_be_hot;
      wanted[i] = may_be_hot ? (double) weights[i] >= choice->least_weight
			     : wanted[i] && choice->is_asked[i];
    }

  gather (profile, wanted, weights, choice);
  if (job->argument != NULL)
    drop_cold (choice);
  VECTOR_SORT (&choice->all, compare_heat);
  return true;
}

void
choice_clear (struct choice *choice)
{
  free (choice->all.items);
  free (choice->charges.items);
  free (choice->is_asked);
  hotlines_end (&choice->hotlines);
}
