/* Processes, threads and their mappings, as events tell of them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "track/tracker.h"

#include "store/debugfile.h"
#include "track/moved.h"
#include "util/alloc.h"
#include "util/clock.h"

#define EXIT_GRACE (100 * NS_PER_MS)

/* Text may be mapped before it is filled, so it is compared several times, with
   waits that double.  */
#define MOVE_CHECKS 10
#define MOVE_FIRST_WAIT (5 * NS_PER_MS)

struct tracker *
tracker_begin (struct binaries *binaries, struct tracker_observer observer)
{
  struct tracker *tracker = xcalloc (1, sizeof *tracker);
  tracker->binaries = binaries;
  tracker->observer = observer;
  TAILQ_INIT (&tracker->exited);
  return tracker;
}

void
tracker_end (struct tracker *tracker)
{
  if (tracker == NULL)
    return;
  tracker_forget (tracker, UINT64_MAX, NULL);
  map_clear (&tracker->processes);
  map_clear (&tracker->threads);
  free (tracker);
}

struct process *
tracker_process (const struct tracker *tracker, uint32_t pid)
{
  return map_get_pointer (&tracker->processes, pid);
}

/* An open root keeps its file system busy.  */
static void
forget_root (struct process *process)
{
  root_release (process->root);
  process->root = NULL;
  process->has_asked_root = false;
}

static void
notify (struct tracker *tracker, struct process *process, bool is_exec)
{
  if (tracker->observer.ending != NULL)
    tracker->observer.ending (tracker->observer.context, process, is_exec);
  maps_clear (&process->maps);
  map_clear (&process->hints);
  process->has_jit = false;
  process->move_checks = 0;
  forget_root (process);
}

static void
note_jit (struct tracker *tracker, struct process *process)
{
  if (!process->has_jit && tracker->observer.making_code != NULL)
    tracker->observer.making_code (tracker->observer.context, process);
  process->has_jit = true;
}

static void
count_live (struct tracker *tracker, struct process *process, int change)
{
  process->live_threads += (size_t) change;
  tracker->live_threads += (size_t) change;
}

/* Free the thread TID, if there is one, and its process with the last.  */
static void
free_thread (struct tracker *tracker, uint32_t tid)
{
  struct thread *thread = map_get_pointer (&tracker->threads, tid);
  if (thread == NULL)
    return;
  if (tracker->observer.thread_ending != NULL)
    tracker->observer.thread_ending (tracker->observer.context, thread);
  struct process *process = thread->process;
  if (thread->has_exited)
    TAILQ_REMOVE (&tracker->exited, thread, exited);
  else
    count_live (tracker, process, -1);
  LIST_REMOVE (thread, siblings);
  map_remove (&tracker->threads, tid);
  map_clear (&thread->source_ids);
  free (thread);

  if (LIST_EMPTY (&process->threads))
    {
      notify (tracker, process, false);
      map_remove (&tracker->processes, process->pid);
      free (process);
    }
}

/* Free all threads of process PID but SPARED, which may be NULL.  */
static void
free_threads (struct tracker *tracker, uint32_t pid,
	      const struct thread *spared)
{
  for (struct process *process;
       (process = tracker_process (tracker, pid)) != NULL;)
    {
      const struct thread *thread = LIST_FIRST (&process->threads);
      if (thread != NULL && thread == spared)
	thread = LIST_NEXT (thread, siblings);
      if (thread == NULL)
	break;
      free_thread (tracker, thread->tid);
    }
}

void
tracker_drop (struct tracker *tracker, uint32_t pid)
{
  free_threads (tracker, pid, NULL);
}

struct thread *
tracker_thread (struct tracker *tracker, const struct event *event)
{
  struct thread *thread = map_get_pointer (&tracker->threads, event->tid);
  if (thread == NULL || thread->process->pid != event->pid)
    {
      free_thread (tracker, event->tid);
      struct process *process = tracker_process (tracker, event->pid);
      if (process == NULL)
	{
	  process = xcalloc (1, sizeof *process);
	  process->pid = event->pid;
	  map_put_pointer (&tracker->processes, event->pid, process);
	}
      thread = xcalloc (1, sizeof *thread);
      thread->task = TRACKER_NO_TASK;
      thread->process = process;
      thread->tid = event->tid;
      memcpy (thread->name, process->name, sizeof thread->name);
      LIST_INSERT_HEAD (&process->threads, thread, siblings);
      count_live (tracker, process, 1);
      map_put_pointer (&tracker->threads, event->tid, thread);
    }
  if (event->time != 0)
    thread->last_time = event->time;
  return thread;
}

/* The same, for an event that proves the thread alive.  */
static struct thread *
live_thread (struct tracker *tracker, const struct event *event)
{
  struct thread *thread = tracker_thread (tracker, event);
  if (thread->has_exited)
    {
      TAILQ_REMOVE (&tracker->exited, thread, exited);
      thread->has_exited = false;
      count_live (tracker, thread->process, 1);
    }
  return thread;
}

uint32_t
tracker_live_id (const struct tracker *tracker, const struct process *process)
{
  const struct thread *thread
      = map_get_pointer (&tracker->threads, process->pid);
  if (thread == NULL || thread->has_exited)
    LIST_FOREACH (thread, &process->threads, siblings)
      if (!thread->has_exited)
	break;
  return thread != NULL ? thread->tid : process->pid;
}

static void
apply_fork (struct tracker *tracker, const struct event *event)
{
  /* Whatever had this pid is gone, even if we missed its exit.  */
  bool is_process = event->pid != event->fork.parent_pid;
  if (is_process)
    tracker_drop (tracker, event->pid);
  tracker->has_children |= is_process;

  struct thread *thread = live_thread (tracker, event);
  struct process *process = thread->process;
  const struct thread *creator
      = map_get_pointer (&tracker->threads, event->fork.parent_tid);
  struct process *parent = tracker_process (tracker, event->fork.parent_pid);
  if (parent == NULL)
    return;
  memmove (thread->name, creator != NULL ? creator->name : parent->name,
	   sizeof thread->name);
  thread->task = TRACKER_NO_TASK;
  map_clear (&thread->source_ids);
  if (is_process)
    {
      memcpy (process->name, thread->name, sizeof process->name);
      maps_copy (&process->maps, &parent->maps);
      process->losses_seen = parent->losses_seen;
      process->move_checks = parent->move_checks;
      if (tracker->observer.forking != NULL)
	tracker->observer.forking (tracker->observer.context, process, parent);
    }
}

static void
apply_name (struct tracker *tracker, const struct event *event)
{
  struct thread *thread = live_thread (tracker, event);
  struct process *process = thread->process;
  if (event->name.is_exec)
    {
      /* A thread that calls exec takes the pid, and its old id just ends.  */
      free_threads (tracker, event->pid, thread);
      map_clear (&thread->source_ids);
      notify (tracker, process, true);
      process->awaits_program = true;
      process->exec_time = event->time;
      process->losses_seen = tracker->losses;
      process->is_doubtful = false;
    }

  memset (thread->name, 0, sizeof thread->name);
  memcpy (thread->name, event->name.text,
	  strnlen (event->name.text, sizeof thread->name - 1));
  thread->task = TRACKER_NO_TASK;
  if (event->tid == event->pid || event->name.is_exec
      || process->name[0] == '\0')
    {
      memcpy (process->name, thread->name, sizeof process->name);
      LIST_FOREACH (thread, &process->threads, siblings)
	thread->task = TRACKER_NO_TASK;
    }
}

static bool
has_file (const char *path)
{
  if (strcmp (path, "[vdso]") == 0)
    return true;
  return path[0] == '/' && strcmp (path, "//anon") != 0
	 && !startswith (path, "/dev/zero")
	 && !startswith (path, "/anon_hugepage")
	 && !startswith (path, "/SYSV");
}

void
tracker_check_moves (struct tracker *tracker, struct process *process,
		     uint64_t time)
{
  if (process->move_checks == 0 || time < process->move_check_time)
    return;
  process->move_check_time
      = time + (MOVE_FIRST_WAIT << (MOVE_CHECKS - process->move_checks));
  process->move_checks--;
  if (!moved_restore (tracker->binaries, tracker_live_id (tracker, process),
		      &process->maps))
    process->move_checks = 0;
}

/* Return whether MAPS has the code of a file from START_PC to END_PC.  */
static bool
has_file_within (const struct maps *maps, uint64_t start_pc, uint64_t end_pc)
{
  for (const struct mapping *at;
       (at = maps_overlap (maps, start_pc, end_pc)) != NULL;
       start_pc = at->end_pc)
    if (maps_has_file (at))
      return true;
  return false;
}

/* Return the root of PROCESS, or NULL if that is ours.  */
static struct root *
foreign_root (struct tracker *tracker, struct process *process)
{
  if (!process->has_asked_root
      || (process->root != NULL && process->root->folder.fd < 0))
    {
      root_release (process->root);
      process->root = root_of (&tracker->binaries->roots,
			       tracker_live_id (tracker, process));
    }
  process->has_asked_root = true;
  return process->root;
}

struct mapped_file
tracker_mapped_file (const struct tracker *tracker,
		     const struct process *process, const struct event *event)
{
  const struct event_map *map = &event->map;
  return (struct mapped_file){ tracker_live_id (tracker, process),
			       map->start_pc,
			       map->size,
			       event->time,
			       map->path,
			       map->build_id,
			       map->build_id_size,
			       map->device,
			       map->inode,
			       map->generation,
			       map->offset };
}

/* Give MAPPING the binary of the file that EVENT maps in PROCESS.  */
static void
find_binary (struct tracker *tracker, struct process *process,
	     const struct event *event, struct mapping *mapping)
{
  const struct event_map *map = &event->map;
  struct mapped_file file = tracker_mapped_file (tracker, process, event);
  uint64_t start;
  mapping->binary = binaries_map (tracker->binaries, &file, &start);
  mapping->offset -= start;

  if (mapping->binary != NULL)
    debugfile_visit (mapping->binary, foreign_root (tracker, process),
		     map->path);

  /* The program comes first, unless it has been moved.  */
  if (process->awaits_program && tracker->reread_time == 0)
    tracker_check_moves (tracker, process, 0);
  if (process->awaits_program && mapping->binary != NULL
      && !has_file_within (&process->maps, 0, map->start_pc))
    mapping->binary->is_program = true;
  process->awaits_program = false;
}

/* Return whether OLD, which may be NULL, has the offsets of all of MAPPING.  */
static bool
has_same_place (const struct mapping *old, const struct mapping *mapping)
{
  return old != NULL && old->end_pc >= mapping->end_pc
	 && old->offset - old->start_pc == mapping->offset - mapping->start_pc;
}

/* Return whether MAPPING, as read again, shows that OLD has been replaced.  */
static bool
is_news (const struct mapping *old, const struct mapping *mapping)
{
  if (old != NULL && old->is_copy && !maps_has_file (mapping))
    return false;
  return old == NULL || old->binary != mapping->binary
	 || (mapping->binary != NULL && !has_same_place (old, mapping));
}

static void
apply_map (struct tracker *tracker, const struct event *event)
{
  const struct event_map *map = &event->map;
  struct process *process = live_thread (tracker, event)->process;
  struct mapping mapping = { .start_pc = map->start_pc,
			     .end_pc = map->start_pc + map->size,
			     .offset = map->offset };

  /* Reading again mostly finds what we know.  */
  const struct mapping *old = tracker->reread_time != 0
				  ? maps_find (&process->maps, map->start_pc)
				  : NULL;
  if (has_same_place (old, &mapping) && old->binary != NULL
      && old->binary->file.status.st_ino == map->inode)
    return;

  if (has_file (map->path))
    find_binary (tracker, process, event, &mapping);
  bool is_change = is_news (old, &mapping);
  if (!maps_has_file (&mapping) && strcmp (map->path, "[vsyscall]") != 0)
    {
      if (mapping.binary == NULL)
	note_jit (tracker, process);
      /* Of what /proc tells, we have not seen what it replaced.  */
      if ((event->time == 0 && is_change)
	  || has_file_within (&process->maps, mapping.start_pc,
			      mapping.end_pc))
	{
	  process->move_checks = MOVE_CHECKS;
	  process->move_check_time = 0;
	}
    }
  if (maps_insert (&process->maps, &mapping) && is_change)
    maps_find (&process->maps, mapping.start_pc)->valid_from
	= tracker->reread_time;
  if (tracker->observer.mapping != NULL)
    tracker->observer.mapping (tracker->observer.context, process, event,
			       &mapping);
}

static void
apply_exit (struct tracker *tracker, const struct event *event)
{
  struct thread *thread = map_get_pointer (&tracker->threads, event->tid);
  if (thread == NULL || thread->has_exited)
    return;
  struct process *process = thread->process;
  thread->has_exited = true;
  thread->last_time = event->time;
  TAILQ_INSERT_TAIL (&tracker->exited, thread, exited);
  tracker->exits++;
  count_live (tracker, process, -1);
  process->has_exited = process->live_threads == 0;
  if (!process->has_exited)
    return;

  maps_clear (&process->maps);
  forget_root (process);
  if (process->awaits_program && process->exec_time != 0
      && process->losses_seen == tracker->losses)
    {
      tracker->dropped_execs++;
      memcpy (tracker->dropped_name, process->name, sizeof process->name);
    }
}

static void
reap (struct tracker *tracker, uint64_t now)
{
  for (const struct thread *thread;
       (thread = TAILQ_FIRST (&tracker->exited)) != NULL
       && thread->last_time + EXIT_GRACE < now;)
    free_thread (tracker, thread->tid);
}

static void
sweep_binaries (struct tracker *tracker)
{
  MAP_FOREACH (slot, &tracker->processes)
    {
      const struct process *process = map_pointer_in (slot);
      for (const struct mapping *at = NULL;
	   (at = maps_next (&process->maps, at)) != NULL;)
	if (at->binary != NULL)
	  at->binary->is_marked = true;
    }
  binaries_sweep (tracker->binaries);
}

void
tracker_apply (struct tracker *tracker, const struct event *event)
{
  if (event->type == EVENT_FORK)
    apply_fork (tracker, event);
  else if (event->type == EVENT_NAME)
    apply_name (tracker, event);
  else if (event->type == EVENT_MAP)
    apply_map (tracker, event);
  else if (event->type == EVENT_EXIT)
    apply_exit (tracker, event);
  else if (event->type == EVENT_LOST)
    tracker->losses++;

  reap (tracker, event->time);
  if (binaries_want_sweep (tracker->binaries))
    sweep_binaries (tracker);
}

void
tracker_forget (struct tracker *tracker, uint64_t time,
		bool (*is_alive) (uint32_t tid))
{
  AUTO_FREE VECTOR (uint32_t) gone = { 0 };
  MAP_FOREACH (slot, &tracker->threads)
    {
      const struct thread *thread = map_pointer_in (slot);
      if (is_alive == NULL
	  || (thread->last_time < time && !is_alive (thread->tid)))
	VECTOR_PUSH (&gone, thread->tid);
    }
  for (size_t i = 0; i < gone.count; i++)
    free_thread (tracker, gone.items[i]);
}

size_t
tracker_running (const struct tracker *tracker)
{
  size_t count = 0;
  MAP_FOREACH (slot, &tracker->processes)
    {
      const struct process *process = map_pointer_in (slot);
      count += process->live_threads != 0;
    }
  return count;
}
