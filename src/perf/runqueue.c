/* Estimating how long the profiled threads wait for a CPU.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "perf/runqueue.h"

#include "util/clock.h"
#include "util/file.h"

#define LOOK_INTERVAL_NS (50 * NS_PER_MS)
#define WINDOW_NS (100 * NS_PER_MS)
#define THREAD_LIMIT 16384

static void
close_file (struct runqueue_watch *watch)
{
  if (watch->open_tid != 0)
    file_close (watch->fd);
  watch->open_tid = 0;
}

static bool
read_times (struct runqueue_watch *watch, struct schedstat *times)
{
  if (watch->open_tid != watch->tid)
    {
      close_file (watch);
      watch->fd = procfs_open_schedstat (watch->tid);
      watch->open_tid = watch->tid;
    }
  return procfs_read_schedstat (watch->fd, times);
}

static void
look (struct runqueue *runqueue, struct runqueue_watch *watch, uint64_t now)
{
  struct schedstat times;
  if (watch->tid == 0 || now < watch->look_time + LOOK_INTERVAL_NS)
    return;
  if (!read_times (watch, &times))
    {
      close_file (watch);
      watch->tid = 0;
      return;
    }
  watch->look_time = now;
  if (runqueue->readings.count == THREAD_LIMIT)
    {
      map_clear (&runqueue->tids);
      runqueue->readings.count = 0;
    }

  uint32_t index
      = map_intern (&runqueue->tids, watch->tid, runqueue->readings.count);
  if (index == runqueue->readings.count)
    VECTOR_ADD (&runqueue->readings, .last = runqueue->threads_are_new
						 ? (struct schedstat){ 0 }
						 : times);

  /* Times that have fallen are those of a new thread with an old id.  */
  struct runqueue_reading *reading = &runqueue->readings.items[index];
  if (times.running_ns >= reading->last.running_ns
      && times.queued_ns >= reading->last.queued_ns
      && times.timeslices >= reading->last.timeslices)
    {
      uint64_t running_ns = times.running_ns - reading->last.running_ns;
      uint64_t queued_ns = times.queued_ns - reading->last.queued_ns;
      watch->seen.running_ns += running_ns;
      watch->seen.queued_ns += queued_ns;
      watch->seen.timeslices += times.timeslices - reading->last.timeslices;
      reading->ready_ns += running_ns + queued_ns;
      runqueue->longest_ns = MAX (runqueue->longest_ns, reading->ready_ns);
    }
  reading->last = times;
}

void
runqueue_look (struct runqueue *runqueue, uint64_t now)
{
  look (runqueue, &runqueue->first, now);
  look (runqueue, &runqueue->others, now);
}

void
runqueue_sample (struct runqueue *runqueue, uint32_t tid, uint64_t time)
{
  if (time / WINDOW_NS > runqueue->window)
    {
      ++*map_at (&runqueue->windows, runqueue->window_samples);
      runqueue->window = time / WINDOW_NS;
      runqueue->window_samples = 0;
    }
  if (tid == runqueue->first.tid)
    runqueue->first_samples++;
  else
    runqueue->others.tid = tid;
  runqueue->window_samples++;
  runqueue->samples++;
}

/* Threads wait side by side, and a window holds no more than its length.  */
static uint64_t
ready_in_window (uint64_t samples, double sample_ns)
{
  double ready_ns = (double) samples * sample_ns;
  return ready_ns < WINDOW_NS ? (uint64_t) ready_ns : WINDOW_NS;
}

/* Return how long the threads of WATCH waited, if they ran for RUNNING_NS: at least
   what was seen, and the time that we missed is like the rest.  */
static double
queued_in (const struct runqueue_watch *watch, double running_ns)
{
  double seen_ns = (double) watch->seen.running_ns;
  return (double) watch->seen.queued_ns
	 * (seen_ns != 0 && running_ns > seen_ns ? running_ns / seen_ns : 1);
}

uint64_t
runqueue_estimate (const struct runqueue *runqueue, uint64_t running_ns)
{
  if (runqueue->samples == 0)
    return runqueue->longest_ns;

  double samples = (double) runqueue->samples;
  double first_ns
      = (double) running_ns * (double) runqueue->first_samples / samples;
  double sample_ns
      = ((double) running_ns + queued_in (&runqueue->first, first_ns)
	 + queued_in (&runqueue->others, (double) running_ns - first_ns))
	/ samples;
  uint64_t ready_ns = ready_in_window (runqueue->window_samples, sample_ns);
  MAP_FOREACH (slot, &runqueue->windows)
    ready_ns += slot->value * ready_in_window (slot->key, sample_ns);
  return MAX (ready_ns, runqueue->longest_ns);
}

uint64_t
runqueue_timeslice (const struct runqueue *runqueue)
{
  const struct schedstat *first = &runqueue->first.seen;
  const struct schedstat *others = &runqueue->others.seen;
  uint64_t count = first->timeslices + others->timeslices;
  return count != 0 ? (first->running_ns + others->running_ns) / count : 0;
}

void
runqueue_clear (struct runqueue *runqueue)
{
  close_file (&runqueue->first);
  close_file (&runqueue->others);
  map_clear (&runqueue->windows);
  map_clear (&runqueue->tids);
  free (runqueue->readings.items);
}
