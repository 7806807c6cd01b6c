/* A profile's tree of distinct stacks.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/profile.h"

static uint32_t
add_node (struct profile *profile, uint32_t parent, uint32_t location)
{
  struct node node = { .parent = parent, .location = location };
  VECTOR_PUSH (&profile->nodes, node);
  return (uint32_t) (profile->nodes.count - 1);
}

uint32_t
profile_task (struct profile *profile, const struct task *task)
{
  struct task copy
      = { .process_name = profile_string (profile, task->process_name),
	  .thread_name = profile_string (profile, task->thread_name),
	  .pid = task->pid,
	  .tid = task->tid,
	  .rank = task->rank };
  uint64_t key[]
      = { (uintptr_t) copy.process_name, (uintptr_t) copy.thread_name,
	  map_pair (copy.pid, copy.tid), copy.rank };
  uint32_t index = intern_add (&profile->task_keys, key, sizeof key);
  if (index == profile->tasks.count)
    {
      copy.node = add_node (profile, PROFILE_NONE, index);
      VECTOR_PUSH (&profile->tasks, copy);
    }
  return index;
}

/* Return the child of PARENT at LOCATION, or zero, which no child is.  Most
   nodes have one child, and those never touch the hash table.  */
static inline uint32_t
find_child (const struct profile *profile, uint32_t parent, uint32_t location)
{
  uint32_t first = profile->nodes.items[parent].first_child;
  if (first == 0 || profile->nodes.items[first].location == location)
    return first;
  return (uint32_t) map_get (&profile->later_children,
			     map_pair (parent, location));
}

static uint32_t
add_child (struct profile *profile, uint32_t parent, uint32_t location)
{
  uint32_t child = add_node (profile, parent, location);
  if (profile->nodes.items[parent].first_child == 0)
    profile->nodes.items[parent].first_child = child;
  else
    *map_at (&profile->later_children, map_pair (parent, location)) = child;
  return child;
}

static uint32_t
descend (struct profile *profile, uint32_t parent, uint32_t location)
{
  uint32_t child = find_child (profile, parent, location);
  return child != 0 ? child : add_child (profile, parent, location);
}

void
profile_add_stack (struct profile *profile, uint32_t task,
		   const uint32_t *locations, size_t count, uint64_t samples,
		   uint64_t weight)
{
  uint32_t root = profile->tasks.items[task].node;
  uint32_t node = root;
  for (; count > 0; count--)
    {
      uint32_t child = find_child (profile, node, locations[count - 1]);
      if (child == 0)
	break;
      node = child;
    }

  if (count > 0 && profile->nodes.count + count > profile->node_limit / 4 * 3)
    {
      uint32_t mark = profile_mark (profile, MARK_TREE_FULL);
      node = descend (profile,
		      profile->nodes.count < profile->node_limit ? node : root,
		      mark);
      node = descend (profile, node, locations[0]);
      profile->folded_samples += samples;
    }
  else
    for (; count > 0; count--)
      node = add_child (profile, node, locations[count - 1]);

  profile->nodes.items[node].samples += samples;
  profile->nodes.items[node].weight += weight;
  profile_add_flat (profile, locations[0], samples, weight);
}
