/* Copying parts of one profile into another.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/copy.h"

#include "analysis/flat.h"
#include "profile/metric.h"
#include "util/alloc.h"

void
copier_end (struct copier *copier)
{
  map_clear (&copier->objects);
  map_clear (&copier->functions);
  map_clear (&copier->locations);
  free (copier->stack.items);
  free (copier->places.items);
}

void
copy_header (struct copier *copier)
{
  struct profile *to = copier->to;
  to->event = metric_copy (to, &copier->from->event);
  to->run = copier->from->run;
  to->has_calls = copier->from->has_calls;
}

static uint32_t
object_for (struct copier *copier, uint32_t index)
{
  uint64_t *slot = map_at (&copier->objects, index);
  if (*slot != 0)
    return (uint32_t) (*slot - 1);

  /* Without a build-id, equal addresses need not be the same code.  */
  const struct object *from = &copier->from->objects.items[index];
  bool is_shared = from->kind == OBJECT_UNKNOWN || from->kind == OBJECT_MARKS;
  uint32_t copy
      = profile_object (copier->to, from->kind, from->path, from->build_id,
			is_shared ? 0 : copier->to->objects.count + 1);
  struct object *to = &copier->to->objects.items[copy];
  to->is_program |= from->is_program;
  if (from->bin_size > to->bin_size)
    to->bin_size = from->bin_size;
  if (to->segments.count == 0)
    {
      to->id_is_made = from->id_is_made;
      to->machine = from->machine;
      to->word_size = from->word_size;
      to->big_endian = from->big_endian;
      to->binary = from->binary;
      for (size_t i = 0; i < from->segments.count; i++)
	VECTOR_PUSH (&to->segments, from->segments.items[i]);
    }
  *slot = copy + 1;
  return copy;
}

static uint32_t
function_for (struct copier *copier, uint32_t index)
{
  uint64_t *slot = map_at (&copier->functions, index);
  if (*slot == 0)
    {
      struct function function = copier->from->functions.items[index];
      function.object = object_for (copier, function.object);
      *slot = profile_function (copier->to, &function) + 1;
    }
  return (uint32_t) (*slot - 1);
}

static uint32_t
location_for (struct copier *copier, uint32_t index)
{
  uint64_t *slot = map_at (&copier->locations, index);
  if (*slot != 0)
    return (uint32_t) (*slot - 1);

  const struct location *at = &copier->from->locations.items[index];
  enum profile_mark mark = profile_mark_at (copier->from, index);
  uint32_t copy
      = mark != MARK_NONE
	    ? profile_mark (copier->to, mark)
	    : profile_location (copier->to, object_for (copier, at->object),
				at->vaddr);
  *slot = copy + 1;
  if (at->place_count == 0
      || copier->to->locations.items[copy].place_count != 0)
    return copy;

  copier->places.count = 0;
  for (uint32_t i = 0; i < at->place_count; i++)
    {
      struct place place = copier->from->places.items[at->first_place + i];
      place.function = function_for (copier, place.function);
      VECTOR_PUSH (&copier->places, place);
    }
  profile_name (copier->to, copy, copier->places.items, copier->places.count);
  return copy;
}

void
copy_stack (struct copier *copier, uint32_t index)
{
  const struct node *nodes = copier->from->nodes.items;
  uint32_t node = index;
  copier->stack.count = 0;
  for (; nodes[node].parent != PROFILE_NONE; node = nodes[node].parent)
    {
      uint32_t location = location_for (copier, nodes[node].location);
      VECTOR_PUSH (&copier->stack, location);
    }

  struct task task = copier->from->tasks.items[nodes[node].location];
  task.rank = profile_task_rank (copier->from, &task);
  if (copier->stack.count != 0)
    profile_add_stack (copier->to, profile_task (copier->to, &task),
		       copier->stack.items, copier->stack.count,
		       nodes[index].samples, nodes[index].weight);
}

void
copy_share (struct copier *copier, uint32_t index)
{
  const struct share *share = &copier->from->shares.items[index];
  profile_add_share (copier->to, share->origin,
		     location_for (copier, share->location), share->samples,
		     share->weight);
}

void
copy_arc (struct copier *copier, uint32_t index)
{
  const struct arc *arc = &copier->from->arcs.items[index];
  uint32_t from = location_for (copier, arc->from);
  profile_add_arc (copier->to, arc->origin, from,
		   location_for (copier, arc->to), arc->count);
}

void
copy_rest (struct copier *copier)
{
  const struct profile *from = copier->from;
  if (from->nodes.count != 0)
    return;
  struct share *taken = xcalloc (from->locations.count, sizeof *taken);
  for (size_t i = 0; i < from->shares.count; i++)
    {
      const struct share *share = &from->shares.items[i];
      taken[share->location].samples += share->samples;
      taken[share->location].weight += share->weight;
    }
  for (uint32_t i = 0; i < from->locations.count; i++)
    {
      uint64_t samples = from->locations.items[i].samples - taken[i].samples;
      uint64_t weight = from->locations.items[i].weight - taken[i].weight;
      if (samples != 0 || weight != 0)
	profile_add_flat (copier->to, location_for (copier, i), samples,
			  weight);
    }
  free (taken);
  for (size_t i = 0; i < from->blocks.count; i++)
    profile_add_block (copier->to,
		       location_for (copier, from->blocks.items[i].location),
		       from->blocks.items[i].count);
}

void
copy_all (struct copier *copier)
{
  const struct profile *from = copier->from;

  /* Some formats give the first object a meaning, and outputs may break ties by
     index, so the order is kept.  */
  for (uint32_t i = 0; i < from->objects.count; i++)
    object_for (copier, i);
  for (uint32_t i = 0; i < from->functions.count; i++)
    function_for (copier, i);

  /* A tree that is near its limit by itself must not be shortened again.  */
  size_t limit = copier->to->node_limit;
  if (copier->to->nodes.count == 0)
    copier->to->node_limit = SIZE_MAX;
  for (uint32_t i = 0; i < from->nodes.count; i++)
    if (from->nodes.items[i].weight != 0 || from->nodes.items[i].samples != 0)
      copy_stack (copier, i);
  copier->to->node_limit = limit;

  for (uint32_t i = 0; i < from->shares.count; i++)
    copy_share (copier, i);
  for (uint32_t i = 0; i < from->arcs.count; i++)
    copy_arc (copier, i);
  copy_rest (copier);
  copier->to->folded_samples += from->folded_samples;
}

struct flattener
{
  struct profile *profile;
  struct origin origin;
  uint64_t weight;
  /* For each arc, the last stack that counted there, plus one.  */
  struct map counted;
  uint32_t leaf;
};

static void
flatten_edge (void *context, uint32_t from, uint32_t to)
{
  struct flattener *flattener = context;
  uint64_t *last = map_at (&flattener->counted, map_pair (from, to));
  if (*last != flattener->leaf + 1)
    profile_add_arc (flattener->profile, flattener->origin, from, to,
		     flattener->weight);
  *last = flattener->leaf + 1;
}

void
copy_flatten (struct profile *profile, bool keep_pids)
{
  struct flattener flattener = { .profile = profile };
  uint32_t *tasks = profile_tasks_of_nodes (profile);
  for (uint32_t i = 0; i < profile->nodes.count; i++)
    {
      const struct node *node = &profile->nodes.items[i];
      const struct task *task = &profile->tasks.items[tasks[i]];
      if (node->weight == 0)
	continue;
      flattener.origin = (struct origin){ keep_pids ? task->pid : 0,
					  profile_task_rank (profile, task) };
      flattener.weight = node->weight;
      flattener.leaf = i;
      flat_walk (profile, i, flatten_edge, &flattener);

      /* The location has these samples already.  */
      profile_add_flat (profile, node->location, -node->samples,
			-node->weight);
      profile_add_share (profile, flattener.origin, node->location,
			 node->samples, node->weight);
    }
  free (tasks);
  map_clear (&flattener.counted);
  map_clear (&profile->later_children);
  intern_clear (&profile->task_keys);
  profile->nodes.count = 0;
  profile->tasks.count = 0;
}
