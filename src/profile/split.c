/* Splitting a profile by process or by thread name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/split.h"

#include <string.h>

#include "profile/copy.h"
#include "util/alloc.h"

static struct split_part *
part_for (struct split *split, struct intern *keys, struct origin origin,
	  const char *thread_name)
{
  uint64_t key[]
      = { map_pair (origin.pid, origin.rank), (uintptr_t) thread_name };
  uint32_t index = intern_add (keys, key, sizeof key);
  struct split_part part = { .origin = origin, .thread_name = thread_name };
  if (split->parts.items == NULL || index == split->parts.count)
    VECTOR_PUSH (&split->parts, part);
  return &split->parts.items[index];
}

static void
split_stacks (struct split *split, struct intern *keys, bool by_process,
	      bool by_thread)
{
  const struct profile *profile = split->profile;
  uint32_t *tasks = profile_tasks_of_nodes (profile);
  uint64_t *weights = xcalloc (profile->tasks.count, sizeof *weights);
  for (uint32_t i = 0; i < profile->nodes.count; i++)
    weights[tasks[i]] += profile->nodes.items[i].weight;

  for (uint32_t i = 0; i < profile->nodes.count; i++)
    {
      const struct task *task = &profile->tasks.items[tasks[i]];
      struct origin origin = { task->pid, profile_task_rank (profile, task) };
      if (profile->nodes.items[i].weight == 0)
	continue;
      struct split_part *part
	  = part_for (split, keys, by_process ? origin : (struct origin){ 0 },
		      by_thread ? task->thread_name : NULL);
      part->weight += profile->nodes.items[i].weight;
      VECTOR_PUSH (&part->samples, i);

      uint64_t weight = weights[tasks[i]];
      if (by_process
	  && (part->process_name == NULL || weight > part->name_weight
	      || (weight == part->name_weight
		  && strcmp (task->process_name, part->process_name) < 0)))
	{
	  part->process_name = task->process_name;
	  part->name_weight = weight;
	}
    }
  free (weights);
  free (tasks);
}

static void
split_flat (struct split *split, struct intern *keys, bool by_process)
{
  const struct profile *profile = split->profile;
  const struct origin anyone = { 0 };
  uint64_t rest = profile->weight;
  for (uint32_t i = 0; i < profile->shares.count; i++)
    {
      const struct share *share = &profile->shares.items[i];
      struct split_part *part
	  = part_for (split, keys, by_process ? share->origin : anyone, NULL);
      part->weight += share->weight;
      rest -= share->weight;
      VECTOR_PUSH (&part->samples, i);
    }
  for (uint32_t i = 0; i < profile->arcs.count; i++)
    {
      struct split_part *part = part_for (
	  split, keys, by_process ? profile->arcs.items[i].origin : anyone,
	  NULL);
      VECTOR_PUSH (&part->arcs, i);
    }
  if (rest != 0 || profile->blocks.count != 0)
    part_for (split, keys, anyone, NULL)->weight += rest;
}

static int
compare_parts (const void *first, const void *second)
{
  const struct split_part *a = first;
  const struct split_part *b = second;
  if (a->origin.rank != b->origin.rank)
    return COMPARE (a->origin.rank, b->origin.rank);
  if (a->weight != b->weight)
    return COMPARE (b->weight, a->weight);
  if (a->origin.pid != b->origin.pid)
    return COMPARE (a->origin.pid, b->origin.pid);
  return a->thread_name != NULL && b->thread_name != NULL
	     ? strcmp (a->thread_name, b->thread_name)
	     : 0;
}

void
split_begin (struct split *split, const struct profile *profile,
	     bool by_process, bool by_thread)
{
  struct intern keys = { 0 };
  *split = (struct split){ .profile = profile };
  if (profile_has_stacks (profile))
    split_stacks (split, &keys, by_process, by_thread);
  else
    split_flat (split, &keys, by_process);
  intern_clear (&keys);
  VECTOR_SORT (&split->parts, compare_parts);
}

void
split_end (struct split *split)
{
  for (size_t i = 0; i < split->parts.count; i++)
    {
      free (split->parts.items[i].samples.items);
      free (split->parts.items[i].arcs.items);
    }
  free (split->parts.items);
}

struct profile *
split_extract (const struct split *split, const struct split_part *part)
{
  struct copier copier = { .from = split->profile, .to = profile_begin () };
  copy_header (&copier);
  if (part->origin.rank != 0)
    copier.to->run.rank = part->origin.rank;
  for (size_t i = 0; i < part->samples.count; i++)
    if (profile_has_stacks (split->profile))
      copy_stack (&copier, part->samples.items[i]);
    else
      copy_share (&copier, part->samples.items[i]);
  for (size_t i = 0; i < part->arcs.count; i++)
    copy_arc (&copier, part->arcs.items[i]);
  if (part->origin.pid == 0 && part->origin.rank == 0)
    copy_rest (&copier);
  copier_end (&copier);
  return copier.to;
}
