/* How the functions of a profile differ from those of a baseline.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/difference.h"

#include <math.h>

#include "analysis/calltree.h"
#include "analysis/self.h"
#include "util/alloc.h"

/* In standard deviations.  Chance passes this once in 370 times.  */
#define NOISE_LIMIT 3

/* A name that was made from an address means nothing in another build.  */
uint32_t *
difference_match (struct difference *difference, int side)
{
  const struct profile *profile = difference->profiles[side];
  const struct profile *other = difference->profiles[!side];
  AUTO (intern_clear) struct intern other_ids = { 0 };
  VECTOR_FOREACH (theirs, &other->objects)
    intern_string (&other_ids, theirs->build_id);

  uint32_t *indices = xcalloc (profile->functions.count, sizeof *indices);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    {
      const struct function *function = &difference->functions[side][i];
      const struct object *object = profile_object_of (profile, i);
      const char *id = object->build_id;
      AUTO_FREE char *name
	  = function->is_nameless && id != NULL && !intern_has (&other_ids, id)
		? xasprintf (_ ("<unnamed code in %s>"),
			     basename (object->path))
		: xstrdup (function->name);
      indices[i] = intern_number (&difference->names, name);
      if (difference->changes.items == NULL
	  || indices[i] == difference->changes.count)
	VECTOR_ADD (&difference->changes,
		    .name = difference->names.entries.items[indices[i]].bytes);
    }
  return indices;
}

static void
add_side (struct difference *difference, int side)
{
  const struct profile *profile = difference->profiles[side];
  AUTO_FREE uint32_t *indices = difference_match (difference, side);
  struct change *changes = difference->changes.items;
  for (size_t i = 0; i < profile->functions.count; i++)
    changes[indices[i]].is_chosen |= difference->chosen[side][i];
  if (difference->is_inclusive)
    {
      AUTO_FREE struct calltree tree = calltree_make (
	  profile,
	  (struct calltree_options){ .inlines = difference->inlines });
      AUTO_FREE struct calltree_sum *sums
	  = xcalloc (difference->changes.count, sizeof *sums);
      calltree_sum (&tree, 0, indices, sums);
      for (size_t i = 0; i < difference->changes.count; i++)
	changes[i].weights[side] = sums[i].total;
    }
  else
    {
      AUTO_FREE struct figure *self = self_figures (
	  profile, difference->inlines ? SELF_BY_INLINED : SELF_BY_FUNCTION);
      for (size_t i = 0; i < profile->functions.count; i++)
	changes[indices[i]].weights[side] += self[i].weight;
    }
}

static int
compare_changes (const void *first, const void *second)
{
  const struct change *a = first;
  const struct change *b = second;
  return COMPARE (fabs (difference_of (b)), fabs (difference_of (a)))
	     ?: strcmp (a->name, b->name);
}

void
difference_begin (struct difference *difference)
{
  add_side (difference, BEFORE);
  add_side (difference, AFTER);
  VECTOR_SORT (&difference->changes, compare_changes);
}

void
difference_end (struct difference *difference)
{
  free (difference->changes.items);
  intern_clear (&difference->names);
}

/* Return whether sampling alone could give CHANGE this SIZE.  A number of
   samples has itself as its variance.  */
static bool
is_noise (const struct difference *difference, const struct change *change,
	  double size)
{
  double variance = 0;
  for (int side = BEFORE; side <= AFTER; side++)
    variance += (double) change->weights[side]
		* metric_sample_weight (difference->profiles[side]->metric);

  /* Events that were all counted have no sampling noise.  */
  if (difference->profiles[BEFORE]->metric->period == 1
      && difference->profiles[AFTER]->metric->period == 1)
    variance = 0;
  return size <= 0 || size * size <= NOISE_LIMIT * NOISE_LIMIT * variance;
}

/* Return how much of CHANGE may be weight that its lower side lacks.  Samples
   are lost in bursts, so all of them may have been of this one function.  */
static double
lost_from (const struct difference *difference, const struct change *change)
{
  int side = difference_of (change) < 0 ? AFTER : BEFORE;
  const struct profile *profile = difference->profiles[side];
  const struct metric *metric = profile->metric;
  double lost = profile_lost_weight (profile);

  /* Its code may have got no gmon file, or one that was not read.  */
  if (change->weights[side] == 0 && profile->is_flat && metric->samples != 0
      && profile->run.received > metric->samples)
    lost += (double) (profile->run.received - metric->samples)
	    * (double) metric->weight / (double) metric->samples;
  return lost;
}

enum verdict
difference_verdict (const struct difference *difference,
		    const struct change *change)
{
  double size = fabs (difference_of (change));
  if (is_noise (difference, change, size))
    return VERDICT_NOISE;
  if (is_noise (difference, change, size - lost_from (difference, change)))
    return VERDICT_LOST;
  return difference_of (change) > 0 ? VERDICT_MORE : VERDICT_LESS;
}
