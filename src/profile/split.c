/* Splitting a profile by process or by thread name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/split.h"

#include "profile/copy.h"
#include "util/alloc.h"

struct splitter
{
  struct split *split;
  bool by_process;
  bool by_thread;
  struct intern keys;
};

/* Return the part that TASK is in.  Unless MAY_ADD, that is NULL if it is new.  */
static struct split_part *
part_for (struct splitter *splitter, const struct task *task, bool may_add)
{
  struct split *split = splitter->split;
  struct split_part part
      = { splitter->by_process ? task->pid : 0,
	  splitter->by_process ? task->rank : RANK_NONE,
	  .thread_name = splitter->by_thread ? task->thread_name : NULL };
  uint64_t key[] = { map_pair (part.pid, (uint32_t) part.rank),
		     (uintptr_t) part.thread_name };
  if (!may_add && intern_find (&splitter->keys, key, sizeof key) == MAP_ABSENT)
    return NULL;
  uint32_t index = intern_add (&splitter->keys, key, sizeof key);
  if (split->parts.items == NULL || index == split->parts.count)
    VECTOR_PUSH (&split->parts, part);
  return &split->parts.items[index];
}

static void
split_totals (struct splitter *splitter)
{
  const struct profile *profile = splitter->split->profile;
  const struct total *totals = profile->totals.items;
  AUTO_FREE uint64_t *weights
      = xcalloc (profile->tasks.count, sizeof *weights);
  for (size_t i = 0; i < profile->totals.count; i++)
    weights[totals[i].task] += totals[i].figure.weight;

  for (uint32_t i = 0; i < profile->totals.count; i++)
    {
      const struct task *task = &profile->tasks.items[totals[i].task];
      if (totals[i].figure.weight == 0 && !profile->is_flat)
	continue;
      struct split_part *part = part_for (splitter, task, true);
      part->weight += totals[i].figure.weight;
      VECTOR_PUSH (&part->totals, totals[i]);

      uint64_t weight = weights[totals[i].task];
      if (splitter->by_process && task->process_name != NULL
	  && (part->process_name == NULL || weight > part->name_weight
	      || (weight == part->name_weight
		  && strcmp (task->process_name, part->process_name) < 0)))
	{
	  part->process_name = task->process_name;
	  part->name_weight = weight;
	}
    }
}

static int
compare_parts (const void *first, const void *second)
{
  const struct split_part *a = first;
  const struct split_part *b = second;
  int order = COMPARE (a->rank, b->rank) ?: COMPARE (b->weight, a->weight);
  order = order ?: COMPARE (a->pid, b->pid);
  return order ?: strcmp (a->thread_name ?: "", b->thread_name ?: "");
}

void
split_begin (struct split *split, const struct profile *profile,
	     bool by_process, bool by_thread)
{
  struct splitter splitter = { split, by_process, .by_thread = by_thread };
  *split = (struct split){ .profile = profile };
  split_totals (&splitter);
  VECTOR_FOREACH (arc, &profile->arcs)
    {
      struct split_part *part
	  = part_for (&splitter, &profile->tasks.items[arc->task], true);
      VECTOR_PUSH (&part->arcs, *arc);
    }
  if (profile->blocks.count != 0)
    part_for (&splitter, &(struct task){ .rank = RANK_NONE }, true);
  VECTOR_FOREACH (total, &profile->others)
    {
      struct split_part *part
	  = part_for (&splitter, &profile->tasks.items[total->task], false);
      if (part != NULL)
	VECTOR_PUSH (&part->others, *total);
    }
  intern_clear (&splitter.keys);
  VECTOR_SORT (&split->parts, compare_parts);
}

void
split_end (struct split *split)
{
  VECTOR_FOREACH (part, &split->parts)
    {
      free (part->totals.items);
      free (part->others.items);
      free (part->arcs.items);
    }
  free (split->parts.items);
}

struct profile *
split_extract (const struct split *split, const struct split_part *part)
{
  struct profile selected = *split->profile;
  selected.totals.items = part->totals.items;
  selected.totals.count = part->totals.count;
  selected.others.items = part->others.items;
  selected.others.count = part->others.count;
  selected.arcs.items = part->arcs.items;
  selected.arcs.count = part->arcs.count;

  /* Blocks are of no one process.  */
  if (part->pid != 0 || part->rank != RANK_NONE)
    selected.blocks.count = 0;
  if (part->rank != RANK_NONE)
    selected.run.rank = part->rank;
  return copy_profile (&selected, false);
}
