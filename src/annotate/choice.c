/* Choosing the functions to annotate, and what is charged to them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/choice.h"

#include <math.h>

#include "output/symspec.h"
#include "symbolize/symbolize.h"
#include "util/alloc.h"
#include "util/sort.h"

static void
add_figure (struct figure *sum, struct figure figure)
{
  sum->samples += figure.samples;
  sum->weight += figure.weight;
}

void
choice_add (struct tally *tally, const struct charge *charge)
{
  if (!choice_is_call (charge))
    add_figure (&tally->self, charge->figure);
  else if ((uint32_t) charge->key >= tally->counted_until)
    {
      add_figure (&tally->calls, charge->figure);
      tally->counted_until = charge->end;
    }
}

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
      profile_add_flat (copy, i, at->samples, at->weight);
      if (copy->objects.items[at->object].binary == NULL)
	profile_name_plainly (
	    copy, i,
	    profile->functions.items[profile_real_function (profile, i)].name);
    }
  symbolize (copy, true);
  return copy;
}

/* Mark as WANTED each function of PROFILE whose code holds something that
   SPEC matches in NAMED, which has the same locations.  */
static bool
mark_matches (const struct profile *profile, const struct profile *named,
	      const char *spec, bool *wanted)
{
  bool *matched = xcalloc (named->functions.count + 1, sizeof *matched);
  bool any = symspec_match (named, spec, matched) != 0;
  for (uint32_t i = 0; i < named->locations.count; i++)
    {
      const struct location *at = &named->locations.items[i];
      for (uint32_t j = 0; j < at->place_count; j++)
	if (matched[named->places.items[at->first_place + j].function])
	  wanted[profile_real_function (profile, i)] = true;
    }
  free (matched);
  return any;
}

/* Reading the DWARF of every object is slow, so it is done only for a SPEC
   that may name a file or a function that is always inlined.  Otherwise inlined
   copies are looked for just in the objects that have the function.  */
static bool
mark_spec (const struct profile *profile, const char *spec, bool *wanted,
	   struct failure *why)
{
  bool any = mark_matches (profile, profile, spec, wanted);
  bool *asked = xcalloc (profile->objects.count + 1, sizeof *asked);
  for (size_t i = 0; i < profile->functions.count; i++)
    asked[profile->functions.items[i].object] |= wanted[i];

  struct profile *named = name_with_lines (
      profile, any && !symspec_needs_lines (spec) ? asked : NULL);
  free (asked);
  any |= mark_matches (profile, named, spec, wanted);
  if (!any)
    symspec_explain (named, spec, why);
  profile_end (named);
  return any;
}

static void
mark_hot (const struct profile *profile, double least_weight, bool *wanted)
{
  uint64_t *weights = xcalloc (profile->functions.count + 1, sizeof *weights);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    weights[profile_real_function (profile, i)]
	+= profile->locations.items[i].weight;
  for (size_t i = 0; i < profile->functions.count; i++)
    wanted[i] = weights[i] != 0 && (double) weights[i] >= least_weight;
  free (weights);
}

static void
charge_calls (const struct profile *profile, const bool *wanted,
	      struct choice *choice)
{
  struct subtree
  {
    struct figure below;
    /* The number of nodes below, and later the next number for a child.  */
    uint32_t count;
  } *subtrees = xcalloc (profile->nodes.count + 1, sizeof *subtrees);
  const struct node *nodes = profile->nodes.items;
  for (size_t i = profile->nodes.count; i-- > 0;)
    if (nodes[i].parent != PROFILE_NONE)
      {
	struct subtree *parent = &subtrees[nodes[i].parent];
	add_figure (&parent->below, subtrees[i].below);
	add_figure (&parent->below,
		    (struct figure){ nodes[i].samples, nodes[i].weight });
	parent->count += subtrees[i].count + 1;
      }

  uint32_t next_root = 1;
  for (size_t i = 0; i < profile->nodes.count; i++)
    {
      bool is_root = nodes[i].parent == PROFILE_NONE;
      uint32_t *next = is_root ? &next_root : &subtrees[nodes[i].parent].count;
      uint32_t number = *next;
      *next += subtrees[i].count + 1;
      subtrees[i].count = number + 1;
      if (is_root || subtrees[i].below.weight == 0)
	continue;
      uint32_t function = profile_real_function (profile, nodes[i].location);
      struct charge charge = { map_pair (function, number), *next,
			       nodes[i].location, subtrees[i].below };
      if (wanted[function])
	VECTOR_PUSH (&choice->charges, charge);
    }
  free (subtrees);
}

static void
gather (const struct profile *profile, const bool *wanted,
	struct choice *choice)
{
  for (uint32_t i = 0; i < profile->locations.count; i++)
    {
      const struct location *at = &profile->locations.items[i];
      uint32_t function = profile_real_function (profile, i);
      struct charge charge
	  = { map_pair (function, 0), 0, i, { at->samples, at->weight } };
      if (wanted[function] && (at->weight != 0 || at->samples != 0))
	VECTOR_PUSH (&choice->charges, charge);
    }
  charge_calls (profile, wanted, choice);

  struct charge *all = choice->charges.items;
  sort_by_key (all, choice->charges.count, sizeof *all);
  for (size_t i = 0; i < choice->charges.count;)
    {
      struct chosen chosen
	  = { .function = (uint32_t) (all[i].key >> 32), .charges = &all[i] };
      for (; i < choice->charges.count && all[i].key >> 32 == chosen.function;
	   i++, chosen.charge_count++)
	choice_add (&chosen.tally, &all[i]);
      VECTOR_PUSH (&choice->all, chosen);
    }
}

/* Of the functions that were asked for, keep those that reach the level with
   their calls; if none does, the level is not what the user cares about.  */
static void
drop_cold (struct choice *choice)
{
  size_t kept = 0;
  for (size_t i = 0; i < choice->all.count; i++)
    {
      const struct tally *tally = &choice->all.items[i].tally;
      if ((double) tally->self.weight + (double) tally->calls.weight
	  >= choice->least_weight)
	choice->all.items[kept++] = choice->all.items[i];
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
  if (a->tally.self.weight != b->tally.self.weight)
    return COMPARE (b->tally.self.weight, a->tally.self.weight);
  if (a->tally.calls.weight != b->tally.calls.weight)
    return COMPARE (b->tally.calls.weight, a->tally.calls.weight);
  return COMPARE (a->function, b->function);
}

/* As in pmcannotate, LEVEL is rounded down to whole samples.  The factors
   keep rounding errors from turning 29% of 100 into 28, or from leaving out a
   function that has just enough.  */
static double
weight_of_level (const struct profile *profile, double level)
{
  double samples = (double) profile->samples;
  if (profile->samples == 0)
    return level / 100 * (double) profile->weight * (1 - 1e-14);
  return floor (level * samples / 100 * (1 + 1e-14)) / samples
	 * (double) profile->weight * (1 - 1e-14);
}

bool
choice_make (const struct output_job *job, struct choice *choice,
	     struct failure *why)
{
  const struct profile *profile = job->profile;
  bool *wanted = xcalloc (profile->functions.count + 1, sizeof *wanted);
  bool ok = true;
  *choice = (struct choice){ .least_weight = weight_of_level (
				 profile, job->options->level) };
  if (job->argument != NULL)
    ok = mark_spec (profile, job->argument, wanted, why);
  else
    mark_hot (profile, choice->least_weight, wanted);

  bool *allowed = ok ? symspec_select (profile, job->options, why) : NULL;
  ok = allowed != NULL;
  for (uint32_t i = 0;
       ok && job->argument == NULL && i < profile->locations.count; i++)
    choice->has_any_level |= profile->locations.items[i].weight != 0
			     && allowed[profile_real_function (profile, i)];
  for (size_t i = 0; i < profile->functions.count; i++)
    wanted[i] &= ok && allowed[i];
  free (allowed);

  gather (profile, wanted, choice);
  if (job->argument != NULL)
    drop_cold (choice);
  VECTOR_SORT (&choice->all, compare_heat);
  free (wanted);
  return ok;
}

void
choice_clear (struct choice *choice)
{
  free (choice->all.items);
  free (choice->charges.items);
}
