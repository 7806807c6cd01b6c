/* Tasks taken together as processes, programs or threads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/groups.h"

#include "analysis/threads.h"

#define FEW_PROCESSES 8

struct sorter
{
  struct groups *groups;
  struct ranking *ranking;
};

/* Return the row of GROUP, which is told from others by its names, ids and count.  */
static uint32_t
find_row (const struct sorter *sorter, struct group group)
{
  const char *process = group.process_name ?: "";
  AUTO_FREE char *key
      = xasprintf ("%" PRIu32 " %" PRIu32 " %" PRId32 " %" PRIu32 " %zu %s%s",
		   group.pid, group.tid, group.rank, group.count,
		   strlen (process), process, group.thread_name ?: "");
  bool is_new;
  uint32_t number = ranking_find (sorter->ranking, key, strlen (key), &is_new);
  if (is_new)
    VECTOR_PUSH (sorter->groups, group);
  return number;
}

static void
add_threads (const struct sorter *sorter, const struct profile *profile,
	     bool by_number, uint32_t *rows)
{
  AUTO (threads_end) struct threads threads;
  threads_begin (&threads, profile);
  AUTO_FREE uint32_t *numbers
      = xcalloc (threads.rows.count + 1, sizeof *numbers);
  AUTO (intern_clear) struct intern names = { 0 };
  AUTO (map_clear) struct map counts = { 0 };
  for (size_t i = 0; i < threads.rows.count; i++)
    {
      const struct threads_row *row = &threads.rows.items[i];
      struct group group = { row->process_name, row->name, row->pid, row->tid,
			     .rank = row->rank };
      if (by_number)
	{
	  uintptr_t key[] = { (uintptr_t) row->process_name,
			      (uintptr_t) row->name, (uintptr_t) row->rank };
	  group.count
	      = (uint32_t)++
		* map_at (&counts, intern_add (&names, key, sizeof key));
	  group.pid = group.tid = 0;
	}
      numbers[i] = find_row (sorter, group);
    }
  for (size_t i = 0; i < profile->tasks.count; i++)
    rows[i] = numbers[threads.of_task[i]];
}

static struct group
process_of (const struct task *task)
{
  return (struct group){ task->process_name, .pid = task->pid,
			 .rank = task->rank };
}

static void
add_processes (const struct sorter *sorter, const struct profile *profile,
	       enum group_kind kind, uint32_t *rows)
{
  AUTO_FREE bool *is_used = xcalloc (profile->tasks.count, sizeof *is_used);
  VECTOR_FOREACH (total, &profile->totals)
    is_used[total->task] = true;
  VECTOR_FOREACH (total, &profile->others)
    is_used[total->task] = true;

  /* How many processes have each name.  */
  AUTO (intern_clear) struct intern processes = { 0 };
  AUTO (map_clear) struct map counts = { 0 };
  for (size_t i = 0; i < profile->tasks.count; i++)
    {
      const struct task *task = &profile->tasks.items[i];
      uint64_t key[] = { (uintptr_t) task->process_name,
			 map_pair (task->pid, (uint32_t) task->rank) };
      size_t known = processes.entries.count;
      if (is_used[i] && intern_add (&processes, key, sizeof key) == known)
	++*map_at (&counts, key[0]);
    }

  for (size_t i = 0; i < profile->tasks.count; i++)
    {
      if (!is_used[i])
	continue;
      struct group group = process_of (&profile->tasks.items[i]);
      uint64_t count = map_get (&counts, (uintptr_t) group.process_name);
      if (kind == GROUP_PROGRAMS)
	group.pid = 0;
      /* Ranks are what an MPI job is read by.  */
      else if (kind == GROUP_FEW_PROCESSES && count > FEW_PROCESSES
	       && counts.count > 1 && group.rank == RANK_NONE
	       && group.process_name != NULL)
	group = (struct group){ group.process_name, .rank = RANK_NONE,
				.count = (uint32_t) count };
      rows[i] = find_row (sorter, group);
    }
}

uint32_t *
groups_add (struct groups *groups, struct ranking *ranking,
	    const struct profile *profile, enum group_kind kind)
{
  struct sorter sorter = { groups, ranking };
  uint32_t *rows = xcalloc (profile->tasks.count, sizeof *rows);
  if (kind == GROUP_THREADS || kind == GROUP_NUMBERED_THREADS)
    add_threads (&sorter, profile, kind == GROUP_NUMBERED_THREADS, rows);
  else
    add_processes (&sorter, profile, kind, rows);
  return rows;
}
