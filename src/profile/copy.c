/* Copying one profile into another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/copy.h"

#include "profile/select.h"

struct copier
{
  const struct profile *from;
  struct profile *to;
  /* Whether TO is to be a selection too.  */
  bool is_selection;
  /* From indices of FROM to those of TO.  */
  const uint32_t *metrics;
  struct map objects;
  struct map functions;
  struct map locations;
  struct map tasks;
  struct locations stack;
  VECTOR (struct source_frame) frames;
};

static uint32_t
object_for (struct copier *copier, uint32_t index)
{
  uint32_t copy = map_get_index (&copier->objects, index);
  if (copy != PROFILE_NONE)
    return copy;

  /* Without a build-id, equal addresses need not be the same code.  */
  const struct object *from = &copier->from->objects.items[index];
  bool is_shared = !object_has_addresses (from);
  copy = profile_object (copier->to, from->kind, from->path, from->build_id,
			 is_shared ? 0 : copier->to->objects.count + 1);
  struct object *to = &copier->to->objects.items[copy];
  to->is_program |= from->is_program;
  to->bin_size = MAX (to->bin_size, from->bin_size);
  if (to->segments.count == 0)
    {
      to->id_is_made = from->id_is_made;
      to->machine = from->machine;
      to->word_size = from->word_size;
      to->big_endian = from->big_endian;
      to->binary = from->binary;
      VECTOR_FOREACH (segment, &from->segments)
	VECTOR_PUSH (&to->segments, *segment);
    }
  map_put_index (&copier->objects, index, copy);
  return copy;
}

static uint32_t
function_for (struct copier *copier, uint32_t index)
{
  if (map_get_index (&copier->functions, index) == PROFILE_NONE)
    {
      struct function function = copier->from->functions.items[index];
      function.object = object_for (copier, function.object);
      uint32_t copy = profile_function (copier->to, &function);
      map_put_index (&copier->functions, index, copy);

      /* The release that wrote one input may have known fewer schemes of mangling.  */
      struct function *known = &copier->to->functions.items[copy];
      if (known->name == known->linkage_name
	  && function.name != function.linkage_name)
	known->name = profile_string (copier->to, function.name);
    }
  return map_get_index (&copier->functions, index);
}

static uint32_t
task_for (struct copier *copier, uint32_t index)
{
  if (map_get_index (&copier->tasks, index) == PROFILE_NONE)
    map_put_index (
	&copier->tasks, index,
	profile_task (copier->to, &copier->from->tasks.items[index]));
  return map_get_index (&copier->tasks, index);
}

static uint32_t
location_for (struct copier *copier, uint32_t index)
{
  uint32_t copy = map_get_index (&copier->locations, index);
  if (copy != PROFILE_NONE)
    return copy;

  const struct location *at = &copier->from->locations.items[index];
  enum profile_mark mark = profile_mark_at (copier->from, index);
  copy = mark != MARK_NONE
	     ? profile_mark (copier->to, mark)
	     : profile_location (copier->to, object_for (copier, at->object),
				 at->vaddr);
  map_put_index (&copier->locations, index, copy);
  if (at->frame_count == 0
      || copier->to->locations.items[copy].frame_count != 0)
    return copy;

  copier->frames.count = 0;
  for (uint32_t i = 0; i < at->frame_count; i++)
    {
      struct source_frame frame = profile_frames (copier->from, at)[i];
      frame.function = function_for (copier, frame.function);
      VECTOR_PUSH (&copier->frames, frame);
    }
  profile_name (copier->to, copy, copier->frames.items, copier->frames.count);
  return copy;
}

/* Make the copier's STACK that of TOTAL, and return its task.  */
static uint32_t
translate (struct copier *copier, const struct total *total)
{
  profile_unfold (copier->from, total->stack, &copier->stack);
  VECTOR_FOREACH (location, &copier->stack)
    *location = location_for (copier, *location);
  return task_for (copier, total->task);
}

/* Add MOMENTS, and release them.  */
static void
copy_moments (struct times *times, struct series *series,
	      struct series moments)
{
  SERIES_FOREACH (each, &moments)
    times_add (times, series, each.moment);
  series_clear (&moments);
}

/* Times count from the start of each profile.  */
static void
copy_gaps (struct times *times, const struct profile *from)
{
  times->shift = MAX (times->shift, from->times->shift);
  times->length_ns = MAX (times->length_ns, select_length (from));
  for (enum times_gap gap = 0; gap < GAPS; gap++)
    copy_moments (times, &times->gaps[gap], select_gaps (from, gap));
}

static void
copy_total (struct copier *copier, const struct total *total)
{
  uint32_t task = translate (copier, total);
  uint32_t metric = copier->metrics[total->metric];
  struct series *series = NULL;
  if (copier->from->is_flat)
    profile_add_bin (copier->to, task, metric, copier->stack.items[0],
		     total->figure);
  else
    series = profile_add_stack (copier->to, task, metric, copier->stack.items,
				copier->stack.count, total->figure);
  if (series != NULL)
    copy_moments (copier->to->times, series,
		  select_moments (copier->from, total));
}

static void
copy_other (struct copier *copier, const struct total *total)
{
  struct profile *to = copier->to;
  bool is_folded;
  struct total copy = *total;
  copy.task = translate (copier, total);
  copy.stack = profile_stack (to, copy.task, copier->stack.items,
			      copier->stack.count, &is_folded);
  VECTOR_PUSH (&to->others, copy);
  to->metrics.items[copy.metric].samples += copy.figure.samples;
  to->metrics.items[copy.metric].weight += copy.figure.weight;
}

/* Copy the totals that are OF_ANYONE, or else the rest.  */
static void
copy_totals (struct copier *copier, bool of_anyone)
{
  const struct profile *from = copier->from;
  VECTOR_FOREACH (total, &from->totals)
    if (profile_is_anyone (from, total->task) == of_anyone)
      copy_total (copier, total);
  VECTOR_FOREACH (total, &from->others)
    if (profile_is_anyone (from, total->task) == of_anyone)
      (copier->is_selection ? copy_other : copy_total) (copier, total);
}

/* Some formats give the first object a meaning, and outputs may break ties by
   index, so the order is kept.  */
static void
copy_code (struct copier *copier)
{
  for (uint32_t i = 0; i < copier->from->objects.count; i++)
    object_for (copier, i);
  for (uint32_t i = 0; i < copier->from->functions.count; i++)
    function_for (copier, i);
}

static void
clear (struct copier *copier)
{
  map_clear (&copier->objects);
  map_clear (&copier->functions);
  map_clear (&copier->locations);
  map_clear (&copier->tasks);
  free (copier->stack.items);
  free (copier->frames.items);
}

static void
copy (struct copier copier, bool with_all_code)
{
  const struct profile *from = copier.from;
  struct profile *to = copier.to;

  if (from->times == NULL)
    profile_drop_times (to);
  else if (to->times != NULL)
    copy_gaps (to->times, from);

  if (with_all_code)
    copy_code (&copier);
  profile_unseal (to);

  /* A tree that is near its limit by itself must not be shortened again.  */
  size_t limit = to->node_limit;
  if (to->stacks.count == 0)
    to->node_limit = SIZE_MAX;
  copy_totals (&copier, false);
  to->node_limit = limit;
  to->folded_samples += from->folded_samples;

  VECTOR_FOREACH (original, &from->arcs)
    {
      struct arc arc = *original;
      arc.task = task_for (&copier, arc.task);
      arc.metric = copier.metrics[arc.metric];
      arc.from = location_for (&copier, arc.from);
      arc.to = location_for (&copier, arc.to);
      profile_add_arc (to, arc);
    }
  copy_totals (&copier, true);
  VECTOR_FOREACH (block, &from->blocks)
    profile_add_block (to,
		       (struct block){ location_for (&copier, block->location),
				       block->count });

  clear (&copier);
}

void
copy_into (struct profile *to, const uint32_t *metrics,
	   const struct profile *from, bool with_all_code)
{
  copy ((struct copier){ from, to, .metrics = metrics }, with_all_code);
}

/* Give the copier's TO the tasks and locations of the stacks of FROM, in the order in which a copy
   would.  Return whether none of them have become one.  */
static bool
translate_all (struct copier *copier)
{
  const struct profile *from = copier->from;
  size_t locations = copier->to->locations.count;
  size_t tasks = copier->to->tasks.count;
  uint32_t done = 0;
  for (uint32_t stack = 0; stack < from->stacks.count; stack++)
    {
      uint32_t total = from->stacks.items[stack].first_total;
      if (total == PROFILE_NONE && stack + 1 < from->stacks.count)
	continue;
      for (uint32_t at = stack + 1; at-- > done;)
	if (from->stacks.items[at].parent != PROFILE_NONE)
	  location_for (copier, from->stacks.items[at].location);
      if (total != PROFILE_NONE)
	task_for (copier, from->totals.items[total].task);
      done = stack + 1;
    }
  return copier->to->locations.count - locations == copier->locations.count
	 && copier->to->tasks.count - tasks == copier->tasks.count;
}

/* Move the stacks, totals and times of FROM to the copier's TO, which has none.  */
static void
move_stacks (struct copier *copier, struct profile *from)
{
  struct profile *to = copier->to;
  VECTOR_FOREACH (node, &from->stacks)
    if (node->parent != PROFILE_NONE)
      node->location = map_get_index (&copier->locations, node->location);
  VECTOR_FOREACH (total, &from->totals)
    {
      uint32_t root = from->tasks.items[total->task].root;
      total->task = task_for (copier, total->task);
      total->metric = copier->metrics[total->metric];
      to->tasks.items[total->task].root = root;
      to->metrics.items[total->metric].samples += total->figure.samples;
      to->metrics.items[total->metric].weight += total->figure.weight;
    }
  SWAP (to->stacks, from->stacks);
  SWAP (to->totals, from->totals);
  if (to->times != NULL)
    SWAP (to->times, from->times);
  to->folded_samples += from->folded_samples;
}

void
copy_absorb (struct profile *to, const uint32_t *metrics, struct profile *from)
{
  /* The copy can have the room of the tables that only adding needs.  */
  profile_seal (from);
  VECTOR_FOREACH (object, &from->objects)
    map_clear (&object->locations);
  struct copier copier = { from, to, .metrics = metrics };
  copy_code (&copier);
  if (to->stacks.count == 0 && !from->is_flat
      && (to->times == NULL || to->times->length_ns == 0)
      && translate_all (&copier))
    {
      move_stacks (&copier, from);
      clear (&copier);
      return;
    }
  copier.from = select_begin (from, &(struct selection){ 0 });
  copy (copier, false);
  select_end (copier.from);
}

struct profile *
copy_profile (const struct profile *from, bool with_all_code)
{
  struct profile *to = profile_begin ();
  to->run = from->run;
  to->has_calls = from->has_calls;
  uint32_t metrics[PROFILE_METRIC_LIMIT];
  for (size_t i = 0; i < from->metrics.count; i++)
    metrics[i] = profile_add_metric (to, &from->metrics.items[i]);
  to->metric = &to->metrics.items[select_metric (from)];
  copy ((struct copier){ from, to, true, .metrics = metrics }, with_all_code);
  return to;
}
