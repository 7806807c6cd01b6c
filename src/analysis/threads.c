/* A profile's threads and processes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/threads.h"

struct member
{
  const struct task *task;
  uint64_t weight;
};

static int
compare_processes (const struct task *a, const struct task *b)
{
  int order = COMPARE (a->rank, b->rank) ?: COMPARE (a->pid, b->pid);
  return order != 0 || a->pid != 0 ? order
				   : strcmp (a->process_name, b->process_name);
}

static int
compare_threads (const struct task *a, const struct task *b)
{
  int order = compare_processes (a, b) ?: COMPARE (a->tid, b->tid);
  order = order ?: COMPARE (a->is_idle, b->is_idle);
  return order != 0 || a->tid != 0 ? order
				   : strcmp (a->thread_name, b->thread_name);
}

static int
compare_members (const void *first, const void *second)
{
  const struct member *a = first;
  const struct member *b = second;
  int order
      = compare_threads (a->task, b->task) ?: COMPARE (b->weight, a->weight);
  order = order ?: strcmp (a->task->thread_name, b->task->thread_name);
  return order ?: strcmp (a->task->process_name, b->task->process_name);
}

/* Return the tasks that have totals, and set *COUNT.  The caller frees them.  */
static struct member *
find_members (const struct profile *profile, size_t *count)
{
  struct member *members = xcalloc (profile->tasks.count, sizeof *members);
  VECTOR_FOREACH (total, &profile->totals)
    {
      members[total->task].task = &profile->tasks.items[total->task];
      members[total->task].weight += total->figure.weight;
    }
  VECTOR_FOREACH (total, &profile->others)
    members[total->task].task = &profile->tasks.items[total->task];
  *count = 0;
  for (size_t i = 0; i < profile->tasks.count; i++)
    if (members[i].task != NULL)
      members[(*count)++] = members[i];
  return members;
}

void
threads_begin (struct threads *threads, const struct profile *profile)
{
  size_t count;
  AUTO_FREE struct member *members = find_members (profile, &count);
  qsort (members, count, sizeof *members, compare_members);
  *threads = (struct threads){ .of_task = xcalloc (profile->tasks.count,
						   sizeof (uint32_t)) };
  uint32_t process = 0;
  for (size_t first = 0, end; first < count; first = end, process++)
    {
      const struct member *heaviest = &members[first];
      for (end = first;
	   end < count
	   && compare_processes (members[first].task, members[end].task) == 0;
	   end++)
	if (members[end].weight > heaviest->weight)
	  heaviest = &members[end];
      for (size_t i = first; i < end; i++)
	{
	  const struct task *task = members[i].task;
	  if (i == first || compare_threads (members[i - 1].task, task) != 0)
	    VECTOR_ADD (&threads->rows, heaviest->task->process_name,
			task->thread_name, task->pid, task->tid, task->rank,
			task->is_idle, process);
	  threads->of_task[task - profile->tasks.items]
	      = (uint32_t) threads->rows.count - 1;
	}
    }
}

void
threads_end (struct threads *threads)
{
  free (threads->rows.items);
  free (threads->of_task);
}

struct sort_pair *
threads_order (const struct threads *threads, const struct profile *profile)
{
  struct sort_pair *order = xcalloc (profile->totals.count, sizeof *order);
  for (size_t i = 0; i < profile->totals.count; i++)
    order[i]
	= (struct sort_pair){ threads->of_task[profile->totals.items[i].task],
			      i };
  sort_by_key (order, profile->totals.count, sizeof *order);
  return order;
}
