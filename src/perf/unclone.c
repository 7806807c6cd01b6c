/* Keeping the samples of tasks among many short-lived relatives.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/unclone.h"

#include <sys/queue.h>

#include "perf/attr.h"
#include "perf/procfs.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"

/* A review is due when so many tasks have ended and an interval has passed, which
   grows by a step while no loss is found.  It looks at so many of the living, in
   turn.  */
#define DEATHS_PER_REVIEW 4
#define INTERVAL_STEP_NS NS_PER_MS
#define INTERVAL_LIMIT_NS (100 * NS_PER_MS)
#define LOOKS_PER_REVIEW 4

/* The loss that is worth a guard: more than a tick of /proc, and one part in so
   many of the task's time.  */
#define LOSS_FLOOR_NS (12 * NS_PER_MS)
#define LOSS_PARTS 25

/* Guards go when no task has ended for this long.  */
#define LULL_NS (250 * NS_PER_MS)

/* Each guard is a descriptor.  And exits can be lost, so the table could grow.  */
#define GUARD_LIMIT 64
#define TASK_LIMIT 262144

struct relative
{
  uint32_t tid;
  /* Its guard, or -1.  */
  int guard;
  TAILQ_ENTRY (relative) turn;
  uint64_t birth_time;
  /* If HAS_START, its CPU time and the deaths so far when we began to count its
     samples.  */
  bool has_start;
  uint64_t start_ns;
  uint64_t start_deaths;
  uint64_t samples;
};

struct unclone
{
  const struct spec *spec;
  /* From a tid to its struct relative, and the same in the order of their turns.  */
  struct map tasks;
  TAILQ_HEAD (, relative) turns;
  /* The thread that made the newest task.  It is the likeliest to lose.  */
  uint32_t creator;
  size_t guards;
  uint64_t deaths;
  uint64_t death_time;
  uint64_t reviewed_deaths;
  uint64_t review_time;
  uint64_t interval_ns;
};

static void
unguard (struct unclone *unclone, struct relative *task)
{
  unclone->guards -= task->guard >= 0;
  file_close (task->guard);
  task->guard = -1;
}

static void
forget (struct unclone *unclone, uint32_t tid)
{
  struct relative *task = map_get_pointer (&unclone->tasks, tid);
  if (task == NULL)
    return;
  unguard (unclone, task);
  TAILQ_REMOVE (&unclone->turns, task, turn);
  map_remove (&unclone->tasks, tid);
  free (task);
}

void
unclone_end (struct unclone *unclone)
{
  if (unclone == NULL)
    return;
  while (!TAILQ_EMPTY (&unclone->turns))
    forget (unclone, TAILQ_FIRST (&unclone->turns)->tid);
  map_clear (&unclone->tasks);
  free (unclone);
}

/* Add the task TID, which was born at BIRTH_TIME or, for zero, before we came.  */
static void
add (struct unclone *unclone, uint32_t tid, uint64_t birth_time)
{
  if (unclone->tasks.count >= TASK_LIMIT)
    forget (unclone, TAILQ_FIRST (&unclone->turns)->tid);
  struct relative *task = xmalloc (sizeof *task);
  *task = (struct relative){ .tid = tid,
			     .guard = -1,
			     .birth_time = birth_time,
			     .has_start = birth_time != 0,
			     .start_deaths = unclone->deaths };
  map_put_pointer (&unclone->tasks, tid, task);
  TAILQ_INSERT_TAIL (&unclone->turns, task, turn);
}

struct unclone *
unclone_begin (const struct spec *spec, uint32_t command)
{
  struct unclone *unclone = xcalloc (1, sizeof *unclone);
  unclone->spec = spec;
  TAILQ_INIT (&unclone->turns);
  if (command != 0)
    add (unclone, command, clock_ns (CLOCK_MONOTONIC));
  return unclone;
}

void
unclone_take (struct unclone *unclone, const struct event *event)
{
  if (event->type == EVENT_SAMPLE)
    {
      struct relative *task = map_get_pointer (&unclone->tasks, event->tid);
      if (task != NULL)
	task->samples++;
    }
  else if (event->type == EVENT_FORK && event->fork.parent_tid != 0)
    {
      unclone->creator = event->fork.parent_tid;
      if (map_get (&unclone->tasks, unclone->creator) == 0)
	add (unclone, unclone->creator, 0);
      forget (unclone, event->tid);
      add (unclone, event->tid, event->time);
    }
  else if (event->type == EVENT_EXIT)
    {
      forget (unclone, event->tid);
      unclone->deaths++;
      unclone->death_time = event->time;
    }
}

void
unclone_restart (struct unclone *unclone)
{
  struct relative *task;
  TAILQ_FOREACH (task, &unclone->turns, turn)
    {
      unguard (unclone, task);
      task->has_start = false;
    }
}

/* Return whether the samples of TASK fall short of its CPU time, by what its
   relatives can have taken along.  With a rate that is not known, any time is taken
   for a loss.  */
static bool
is_losing (const struct unclone *unclone, struct relative *task)
{
  const struct spec *spec = unclone->spec;
  struct cpu_time time = { 0 };
  if (!procfs_add_thread_time (task->tid, &time))
    return false;
  uint64_t used = (spec->attr.exclude_user ? 0 : time.user_ns)
		  + (spec->attr.exclude_kernel ? 0 : time.kernel_ns);
  if (!task->has_start)
    {
      task->has_start = true;
      task->start_ns = used;
      task->start_deaths = unclone->deaths;
      task->samples = 0;
    }
  used -= task->start_ns;

  uint64_t period
      = spec_rate (spec) != 0 ? NS_PER_SECOND / spec_rate (spec) : 0;
  uint64_t seen = task->samples * period;
  uint64_t loss = used > seen ? used - seen : 0;
  uint64_t most = (unclone->deaths - task->start_deaths) * period;
  if (period != 0 && loss > most)
    loss = most;
  return loss > LOSS_FLOOR_NS && loss > used / LOSS_PARTS;
}

static void
look_at (struct unclone *unclone, struct relative *task, uint64_t now)
{
  if (task == NULL || task->guard >= 0 || unclone->guards >= GUARD_LIMIT
      || now < task->birth_time + LOSS_FLOOR_NS || !is_losing (unclone, task))
    return;
  struct perf_event_attr attr = attr_dummy ();
  task->guard = attr_open (&attr, (pid_t) task->tid, -1, -1);
  unclone->guards += task->guard >= 0;
  if (task->guard >= 0)
    unclone->interval_ns = 0;
}

void
unclone_review (struct unclone *unclone, uint64_t now)
{
  struct relative *task;
  if (unclone->guards != 0 && now > unclone->death_time + LULL_NS)
    TAILQ_FOREACH (task, &unclone->turns, turn)
      unguard (unclone, task);
  if (unclone->deaths < unclone->reviewed_deaths + DEATHS_PER_REVIEW
      || now < unclone->review_time + unclone->interval_ns)
    return;
  unclone->reviewed_deaths = unclone->deaths;
  unclone->review_time = now;
  if (unclone->interval_ns < INTERVAL_LIMIT_NS)
    unclone->interval_ns += INTERVAL_STEP_NS;

  look_at (unclone, map_get_pointer (&unclone->tasks, unclone->creator), now);
  for (size_t i = 0; i < LOOKS_PER_REVIEW && i < unclone->tasks.count; i++)
    {
      task = TAILQ_FIRST (&unclone->turns);
      TAILQ_REMOVE (&unclone->turns, task, turn);
      TAILQ_INSERT_TAIL (&unclone->turns, task, turn);
      if (task->tid != unclone->creator)
	look_at (unclone, task, now);
    }
}
