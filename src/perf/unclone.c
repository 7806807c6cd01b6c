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
#include "util/map.h"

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

struct broods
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
unguard (struct broods *broods, struct relative *task)
{
  broods->guards -= task->guard >= 0;
  file_close (task->guard);
  task->guard = -1;
}

static void
forget (struct broods *broods, uint32_t tid)
{
  struct relative *task = map_get_pointer (&broods->tasks, tid);
  if (task == NULL)
    return;
  unguard (broods, task);
  TAILQ_REMOVE (&broods->turns, task, turn);
  map_remove (&broods->tasks, tid);
  free (task);
}

void
broods_end (struct broods *broods)
{
  if (broods == NULL)
    return;
  while (!TAILQ_EMPTY (&broods->turns))
    forget (broods, TAILQ_FIRST (&broods->turns)->tid);
  map_clear (&broods->tasks);
  free (broods);
}

/* Add the task TID, which was born at BIRTH_TIME or, for zero, before we came.  */
static void
add (struct broods *broods, uint32_t tid, uint64_t birth_time)
{
  if (broods->tasks.count >= TASK_LIMIT)
    forget (broods, TAILQ_FIRST (&broods->turns)->tid);
  struct relative *task = xmalloc (sizeof *task);
  *task = (struct relative){ .tid = tid,
			     .guard = -1,
			     .birth_time = birth_time,
			     .has_start = birth_time != 0,
			     .start_deaths = broods->deaths };
  map_put_pointer (&broods->tasks, tid, task);
  TAILQ_INSERT_TAIL (&broods->turns, task, turn);
}

struct broods *
broods_begin (const struct spec *spec, uint32_t command)
{
  struct broods *broods = xcalloc (1, sizeof *broods);
  broods->spec = spec;
  TAILQ_INIT (&broods->turns);
  if (command != 0)
    add (broods, command, clock_ns (CLOCK_MONOTONIC));
  return broods;
}

void
broods_take (struct broods *broods, const struct event *event)
{
  if (event->type == EVENT_SAMPLE)
    {
      struct relative *task = map_get_pointer (&broods->tasks, event->tid);
      if (task != NULL)
	task->samples++;
    }
  else if (event->type == EVENT_FORK && event->fork.parent_tid != 0)
    {
      broods->creator = event->fork.parent_tid;
      if (map_get (&broods->tasks, broods->creator) == 0)
	add (broods, broods->creator, 0);
      forget (broods, event->tid);
      add (broods, event->tid, event->time);
    }
  else if (event->type == EVENT_EXIT)
    {
      forget (broods, event->tid);
      broods->deaths++;
      broods->death_time = event->time;
    }
}

/* Return whether the samples of TASK fall short of its CPU time, by what its
   relatives can have taken along.  With a rate that is not known, any time is taken
   for a loss.  */
static bool
is_losing (const struct broods *broods, struct relative *task)
{
  const struct spec *spec = broods->spec;
  struct cpu_time time = { 0 };
  if (!procfs_add_thread_time (task->tid, &time))
    return false;
  uint64_t used = (spec->attr.exclude_user ? 0 : time.user_ns)
		  + (spec->attr.exclude_kernel ? 0 : time.kernel_ns);
  if (!task->has_start)
    {
      task->has_start = true;
      task->start_ns = used;
      task->start_deaths = broods->deaths;
      task->samples = 0;
    }
  used -= task->start_ns;

  uint64_t period
      = spec_rate (spec) != 0 ? NS_PER_SECOND / spec_rate (spec) : 0;
  uint64_t seen = task->samples * period;
  uint64_t loss = used > seen ? used - seen : 0;
  uint64_t most = (broods->deaths - task->start_deaths) * period;
  if (period != 0 && loss > most)
    loss = most;
  return loss > LOSS_FLOOR_NS && loss > used / LOSS_PARTS;
}

static void
look_at (struct broods *broods, struct relative *task, uint64_t now)
{
  if (task == NULL || task->guard >= 0 || broods->guards >= GUARD_LIMIT
      || now < task->birth_time + LOSS_FLOOR_NS || !is_losing (broods, task))
    return;
  struct perf_event_attr attr = attr_dummy ();
  task->guard = attr_open (&attr, (pid_t) task->tid, -1, -1);
  broods->guards += task->guard >= 0;
  if (task->guard >= 0)
    broods->interval_ns = 0;
}

void
broods_review (struct broods *broods, uint64_t now)
{
  struct relative *task;
  if (broods->guards != 0 && now > broods->death_time + LULL_NS)
    TAILQ_FOREACH (task, &broods->turns, turn)
      unguard (broods, task);
  if (broods->deaths < broods->reviewed_deaths + DEATHS_PER_REVIEW
      || now < broods->review_time + broods->interval_ns)
    return;
  broods->reviewed_deaths = broods->deaths;
  broods->review_time = now;
  if (broods->interval_ns < INTERVAL_LIMIT_NS)
    broods->interval_ns += INTERVAL_STEP_NS;

  look_at (broods, map_get_pointer (&broods->tasks, broods->creator), now);
  for (size_t i = 0; i < LOOKS_PER_REVIEW && i < broods->tasks.count; i++)
    {
      task = TAILQ_FIRST (&broods->turns);
      TAILQ_REMOVE (&broods->turns, task, turn);
      TAILQ_INSERT_TAIL (&broods->turns, task, turn);
      if (task->tid != broods->creator)
	look_at (broods, task, now);
    }
}
