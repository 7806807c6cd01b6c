/* A profile's tasks and stacks, and what was measured with them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/profile.h"

uint32_t
profile_task (struct profile *profile, const struct task *task)
{
  struct task copy = *task;
  copy.process_name = profile_string (profile, task->process_name);
  copy.thread_name = profile_string (profile, task->thread_name);
  copy.root = PROFILE_NONE;
  uint64_t key[]
      = { (uintptr_t) copy.process_name, (uintptr_t) copy.thread_name,
	  map_pair (copy.pid, copy.tid), (uint32_t) copy.rank };
  uint32_t index = intern_add (&profile->task_keys, key, sizeof key);
  if (index == profile->tasks.count)
    VECTOR_PUSH (&profile->tasks, copy);
  return index;
}

static uint32_t
add_node (struct profile *profile, uint32_t parent, uint32_t location)
{
  VECTOR_ADD (&profile->stacks, parent, location, PROFILE_NONE, PROFILE_NONE);
  return (uint32_t) (profile->stacks.count - 1);
}

static uint32_t
root_of (struct profile *profile, uint32_t task)
{
  uint32_t *root = &profile->tasks.items[task].root;
  if (*root == PROFILE_NONE)
    *root = add_node (profile, PROFILE_NONE, PROFILE_NONE);
  return *root;
}

/* Most nodes have one child, and those never touch the hash table.  */
static inline uint32_t
find_child (const struct profile *profile, uint32_t parent, uint32_t location)
{
  uint32_t first = profile->stacks.items[parent].first_child;
  if (first == PROFILE_NONE
      || profile->stacks.items[first].location == location)
    return first;
  return map_get_index (&profile->later_children, map_pair (parent, location));
}

static uint32_t
add_child (struct profile *profile, uint32_t parent, uint32_t location)
{
  uint32_t child = add_node (profile, parent, location);
  if (profile->stacks.items[parent].first_child == PROFILE_NONE)
    profile->stacks.items[parent].first_child = child;
  else
    map_put_index (&profile->later_children, map_pair (parent, location),
		   child);
  return child;
}

static uint32_t
descend (struct profile *profile, uint32_t parent, uint32_t location)
{
  uint32_t child = find_child (profile, parent, location);
  return child != PROFILE_NONE ? child : add_child (profile, parent, location);
}

struct total *
profile_find_total (const struct profile *profile, uint32_t stack,
		    uint32_t metric)
{
  uint32_t index = profile->stacks.items[stack].first_total;
  while (index != PROFILE_NONE
	 && profile->totals.items[index].metric != metric)
    index = profile->totals.items[index].next;
  return index != PROFILE_NONE ? &profile->totals.items[index] : NULL;
}

static void
add_total (struct profile *profile, struct total total)
{
  struct total *known
      = profile_find_total (profile, total.stack, total.metric);
  if (known != NULL)
    figure_add (&known->figure, total.figure);
  else
    {
      total.next = profile->stacks.items[total.stack].first_total;
      profile->stacks.items[total.stack].first_total
	  = (uint32_t) profile->totals.count;
      VECTOR_PUSH (&profile->totals, total);
    }
  profile->metrics.items[total.metric].samples += total.figure.samples;
  profile->metrics.items[total.metric].weight += total.figure.weight;
}

void
profile_add_stack (struct profile *profile, uint32_t task, uint32_t metric,
		   const uint32_t *locations, size_t count,
		   struct figure figure)
{
  uint32_t root = root_of (profile, task);
  uint32_t stack = root;
  for (; count > 0; count--)
    {
      uint32_t child = find_child (profile, stack, locations[count - 1]);
      if (child == PROFILE_NONE)
	break;
      stack = child;
    }

  if (count > 0 && profile->stacks.count + count > profile->node_limit / 4 * 3)
    {
      uint32_t mark = profile_mark (profile, MARK_TREE_FULL);
      stack = descend (
	  profile, profile->stacks.count < profile->node_limit ? stack : root,
	  mark);
      stack = descend (profile, stack, locations[0]);
      profile->folded_samples += figure.samples;
    }
  else
    for (; count > 0; count--)
      stack = add_child (profile, stack, locations[count - 1]);
  add_total (profile, (struct total){ task, stack, metric, .figure = figure });
}

void
profile_add_bin (struct profile *profile, uint32_t task, uint32_t metric,
		 uint32_t location, struct figure figure)
{
  uint32_t stack = descend (profile, root_of (profile, task), location);
  add_total (profile, (struct total){ task, stack, metric, .figure = figure });
  profile->is_flat = true;
}

void
profile_add_arc (struct profile *profile, struct arc arc)
{
  uint32_t index
      = intern_add (&profile->arc_keys, &arc, offsetof (struct arc, count));
  if (index == profile->arcs.count)
    VECTOR_PUSH (&profile->arcs, arc);
  else
    profile->arcs.items[index].count += arc.count;
  profile->is_flat = true;
}

void
profile_add_block (struct profile *profile, struct block block)
{
  uint32_t index = map_intern (&profile->block_keys, block.location,
			       profile->blocks.count);
  if (index == profile->blocks.count)
    VECTOR_PUSH (&profile->blocks, block);
  else
    profile->blocks.items[index].count += block.count;
  profile->is_flat = true;
}

void
profile_scale (struct profile *profile, uint32_t metric, double factor)
{
  if (factor <= 1)
    return;

  /* Rounding the running total keeps small weights from all falling one way.  */
  uint64_t unscaled = 0;
  uint64_t scaled = 0;
  for (uint32_t stack = 0; stack < profile->stacks.count; stack++)
    {
      struct total *total = profile_find_total (profile, stack, metric);
      if (total == NULL)
	continue;
      unscaled += total->figure.weight;
      total->figure.weight
	  = (uint64_t) ((double) unscaled * factor + 0.5) - scaled;
      scaled += total->figure.weight;
    }
  profile->metrics.items[metric].weight = scaled;
  profile->metrics.items[metric].period = 0;
}

void
profile_clear_stacks (struct profile *profile)
{
  VECTOR_FOREACH (task, &profile->tasks)
    task->root = PROFILE_NONE;
  VECTOR_FOREACH (metric, &profile->metrics)
    metric->samples = metric->weight = 0;
  map_clear (&profile->later_children);
  profile->stacks.count = profile->totals.count = 0;
}

void
profile_unfold (const struct profile *profile, uint32_t stack,
		struct locations *out)
{
  const struct stack_node *nodes = profile->stacks.items;
  for (out->count = 0; nodes[stack].parent != PROFILE_NONE;
       stack = nodes[stack].parent)
    VECTOR_PUSH (out, nodes[stack].location);
}
