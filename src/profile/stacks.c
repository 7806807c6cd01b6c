/* A profile's tasks and stacks, and what was measured with them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/window.h"

uint32_t
profile_task (struct profile *profile, const struct task *task)
{
  struct task copy = *task;
  copy.process_name = profile_string (profile, task->process_name);
  copy.thread_name = profile_string (profile, task->thread_name);
  copy.root = PROFILE_NONE;
  uint64_t key[]
      = { (uintptr_t) copy.process_name, (uintptr_t) copy.thread_name,
	  map_pair (copy.pid, copy.tid),
	  map_pair (copy.is_idle, (uint32_t) copy.rank) };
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

uint32_t
profile_root (struct profile *profile, uint32_t task)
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

void
profile_unseal (struct profile *profile)
{
  if (profile->later_children.count != 0)
    return;
  const struct stack_node *nodes = profile->stacks.items;
  for (uint32_t i = 0; i < profile->stacks.count; i++)
    if (nodes[i].parent != PROFILE_NONE
	&& nodes[nodes[i].parent].first_child != i)
      map_put_index (&profile->later_children,
		     map_pair (nodes[i].parent, nodes[i].location), i);
}

uint32_t
profile_push (struct profile *profile, uint32_t stack, uint32_t location)
{
  uint32_t child = find_child (profile, stack, location);
  return child != PROFILE_NONE ? child : add_child (profile, stack, location);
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

static struct series *
series_of (const struct profile *profile, const struct total *total)
{
  return profile->times != NULL ? times_of (
	     profile->times, (size_t) (total - profile->totals.items))
				: NULL;
}

struct series *
profile_add_total (struct profile *profile, struct total total)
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
      known = &profile->totals.items[profile->totals.count - 1];
    }
  profile->metrics.items[total.metric].samples += total.figure.samples;
  profile->metrics.items[total.metric].weight += total.figure.weight;
  if (profile->window != NULL)
    window_add (profile->window, total);
  return series_of (profile, known);
}

void
profile_add_timed (struct profile *profile, struct total total, uint64_t from,
		   uint64_t to)
{
  struct series *series = profile_add_total (profile, total);
  if (series != NULL)
    times_add (profile->times, series,
	       (struct moment){ times_between (profile->times, from, to),
				total.figure });
}

void
profile_add_gap (struct profile *profile, enum times_gap gap, uint64_t weight,
		 uint64_t from, uint64_t to)
{
  struct times *times = profile->times;
  if (times != NULL)
    times_add (times, &times->gaps[gap],
	       (struct moment){ times_between (times, from, to),
				.figure.weight = weight });
}

void
profile_drop_times (struct profile *profile)
{
  times_end (profile->times);
  profile->times = NULL;
}

void
profile_move_total (struct profile *profile, struct total *total,
		    uint64_t time, uint32_t stack)
{
  struct window *window = profile->window;
  if (window != NULL)
    window_move (window, *total, stack);
  profile->window = NULL;

  struct total debit = *total;
  debit.figure
      = (struct figure){ -total->figure.samples, -total->figure.weight };
  struct series *series = profile_add_total (profile, debit);
  if (series != NULL)
    times_remove (profile->times, series,
		  (struct moment){ times_between (profile->times, time, time),
				   total->figure });
  total->stack = stack;
  profile_add_timed (profile, *total, time, time);
  profile->window = window;
}

/* Move PATH one frame inwards, if it has one and the tree has that.  */
static inline bool
follow (const struct profile *profile, struct stack_path *path)
{
  uint32_t child = path->count != 0 ? find_child (
		       profile, path->stack, path->locations[path->count - 1])
				    : PROFILE_NONE;
  if (child == PROFILE_NONE)
    return false;
  path->stack = child;
  path->count--;
  return true;
}

uint32_t
profile_path_stack (struct profile *profile, uint32_t task,
		    struct stack_path path, bool *is_folded)
{
  while (follow (profile, &path))
    continue;
  uint32_t stack = path.stack;
  *is_folded
      = path.count > 0
	&& profile->stacks.count + path.count > profile->node_limit / 4 * 3;
  if (*is_folded)
    {
      uint32_t mark = profile_mark (profile, MARK_TREE_FULL);
      if (profile->stacks.count >= profile->node_limit)
	stack = profile_root (profile, task);
      return profile_push (profile, profile_push (profile, stack, mark),
			   path.locations[0]);
    }
  while (path.count > 0)
    stack = add_child (profile, stack, path.locations[--path.count]);
  return stack;
}

uint32_t
profile_stack (struct profile *profile, uint32_t task,
	       const uint32_t *locations, size_t count, bool *is_folded)
{
  return profile_path_stack (profile, task,
			     (struct stack_path){ profile_root (profile, task),
						  (uint32_t) count,
						  locations },
			     is_folded);
}

/* Ask for what the next step on PATH reads, after its node.  */
static inline void
prefetch_step (const struct profile *profile, const struct stack_path *path)
{
  const struct stack_node *node = &profile->stacks.items[path->stack];
  if (path->count == 0 && node->first_total != PROFILE_NONE)
    prefetch (&profile->totals.items[node->first_total]);
  if (path->count == 0 || node->first_child == PROFILE_NONE)
    return;
  prefetch (&profile->stacks.items[node->first_child]);
  map_prefetch (&profile->later_children,
		map_pair (path->stack, path->locations[path->count - 1]));
}

/* Return whether PATH has the same next step as OTHER.  */
static inline bool
goes_with (const struct stack_path *path, const struct stack_path *other)
{
  return path->stack == other->stack && path->count != 0 && other->count != 0
	 && path->locations[path->count - 1]
		== other->locations[other->count - 1];
}

void
profile_follow_paths (const struct profile *profile, struct stack_path *paths,
		      size_t count)
{
  struct stack_path *going[PROFILE_PATH_LIMIT];
  bool is_led[PROFILE_PATH_LIMIT];
  for (size_t i = 0; i < count; i++)
    going[i] = &paths[i];
  while (count != 0)
    {
      for (size_t i = 0; i < count; i++)
	{
	  is_led[i] = i != 0 && goes_with (going[i], going[i - 1]);
	  if (!is_led[i])
	    prefetch_step (profile, going[i]);
	}

      size_t kept = 0;
      bool has_moved = false;
      for (size_t i = 0; i < count; i++)
	{
	  struct stack_path *path = going[i];
	  if (!is_led[i])
	    has_moved = follow (profile, path);
	  else if (has_moved)
	    {
	      path->stack = going[kept - 1]->stack;
	      path->count--;
	    }
	  prefetch (&profile->stacks.items[path->stack]);
	  going[kept] = path;
	  kept += has_moved;
	}
      count = kept;
    }
}

struct series *
profile_add_stack (struct profile *profile, uint32_t task, uint32_t metric,
		   const uint32_t *locations, size_t count,
		   struct figure figure)
{
  bool is_folded;
  uint32_t stack = profile_stack (profile, task, locations, count, &is_folded);
  profile->folded_samples += is_folded ? figure.samples : 0;
  return profile_add_total (
      profile, (struct total){ task, stack, metric, .figure = figure });
}

void
profile_add_bin (struct profile *profile, uint32_t task, uint32_t metric,
		 uint32_t location, struct figure figure)
{
  uint32_t stack
      = profile_push (profile, profile_root (profile, task), location);
  profile_add_total (profile,
		     (struct total){ task, stack, metric, .figure = figure });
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
      struct series *series = series_of (profile, total);
      if (series == NULL)
	continue;
      struct series shape = *series;
      memset (series, 0, sizeof *series);
      times_add_scaled (profile->times, series, &shape, total->figure.weight);
      times_clear (profile->times, &shape);
    }
  profile->metrics.items[metric].weight = scaled;
  profile->metrics.items[metric].period = 0;
}

void
profile_keep_metrics (struct profile *profile, const bool *is_kept)
{
  uint32_t indices[PROFILE_METRIC_LIMIT] = { 0 };
  uint32_t kept = 0;
  for (uint32_t i = 0; i < profile->metrics.count; i++)
    if (is_kept[i])
      profile->metrics.items[indices[i] = kept++] = profile->metrics.items[i];
  if (kept == profile->metrics.count)
    return;
  profile->metrics.count = kept;
  profile->default_metric = indices[profile->default_metric];

  VECTOR_FOREACH (metric, &profile->metrics)
    metric->samples = metric->weight = 0;
  VECTOR_FOREACH (node, &profile->stacks)
    node->first_total = PROFILE_NONE;
  size_t count = profile->totals.count;
  profile->totals.count = 0;
  for (size_t i = 0; i < count; i++)
    {
      struct total total = profile->totals.items[i];
      struct series *series = series_of (profile, &profile->totals.items[i]);
      if (!is_kept[total.metric])
	{
	  times_clear (profile->times, series);
	  continue;
	}
      total.metric = indices[total.metric];
      struct series *place = profile_add_total (profile, total);
      if (place != series)
	{
	  *place = *series;
	  memset (series, 0, sizeof *series);
	}
    }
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
  profile_drop_times (profile);
}

uint64_t
profile_marked_weight (const struct profile *profile, uint32_t metric)
{
  AUTO_FREE bool *is_marked
      = xcalloc (profile->stacks.count, sizeof *is_marked);
  for (size_t i = 0; i < profile->stacks.count; i++)
    {
      const struct stack_node *node = &profile->stacks.items[i];
      is_marked[i]
	  = node->parent != PROFILE_NONE
	    && (is_marked[node->parent]
		|| profile_mark_at (profile, node->location) != MARK_NONE);
    }
  uint64_t weight = 0;
  VECTOR_FOREACH (total, &profile->totals)
    if (total->metric == metric && is_marked[total->stack])
      weight += total->figure.weight;
  return weight;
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
