/* Processes, threads and their mappings, as events tell of them.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TRACK_TRACKER_H
#define TRACK_TRACKER_H 1

#include <sys/queue.h>

#include "event/event.h"
#include "store/binaries.h"
#include "track/maps.h"

#define TRACKER_NO_TASK UINT32_MAX

/* Where the stack of a thread ends, for collect/deep.c.  */
struct stack_top
{
  uint64_t address;
  enum top_kind
  {
    TOP_UNKNOWN,
    TOP_GUESSED,
    TOP_PROVEN
  } kind;
  /* Whether a copy of the largest size has not reached it.  */
  bool is_too_far;
  /* The id by which BPF knows of it, or zero.  */
  uint32_t told_tid;
  /* How many guesses in a row have failed, and when the next may be made.  */
  unsigned guesses;
  uint64_t guess_time;
};

struct thread
{
  struct process *process;
  uint32_t tid;
  char name[EVENT_NAME_SIZE];
  /* A thread is kept for a moment after its exit, because sampling by CPU
     still finds it tearing itself down.  */
  bool has_exited;
  uint64_t last_time;
  LIST_ENTRY (thread) siblings;
  TAILQ_ENTRY (thread) exited;

  /* For the collector.  TASK is TRACKER_NO_TASK again when a name changes.  */
  uint32_t task;
  struct map source_ids;
  struct timeline *timeline;
  struct stack_top top;
  /* The time that BPF has taken from it, for which no sample has been left out yet.  */
  uint64_t fetching_ns;
  /* Its id in the first PID namespace, once BPF has told that.  */
  uint32_t bpf_tid;
};

struct process
{
  uint32_t pid;
  char name[EVENT_NAME_SIZE];
  struct maps maps;
  LIST_HEAD (, thread) threads;
  size_t live_threads;
  /* Whether we saw the last of them go, and did not merely forget it.  */
  bool has_exited;
  /* Whether it has called exec and mapped nothing since.  */
  bool awaits_program;
  uint64_t exec_time;
  /* Its root when it first mapped a file, or NULL if that is ours.  */
  struct root *root;
  bool has_asked_root;
  /* Whether it has mapped code without a file.  */
  bool has_jit;
  /* The tracker's LOSSES when its mappings were last known to be right.  */
  uint64_t losses_seen;
  /* Whether it was gone before they could be read again.  */
  bool is_doubtful;
  /* How many more times to look for text that has been moved, and from when.  */
  unsigned move_checks;
  uint64_t move_check_time;
  uint64_t reread_time;

  /* For the unwinder: what it has learnt from code without a file.  */
  struct map hints;
  /* For the collector.  */
  struct jit *jit;
  struct perfmap_copy *inherited_map;
  struct python *python;
  uint64_t samples;
  uint64_t unplaced_samples;
  uint32_t bpf_pid;
  uint32_t max_frames;
  bool has_run;
};

struct tracker_observer
{
  /* Told of PROCESS just before it is freed or, with IS_EXEC, before it turns
     into another program.  */
  void (*ending) (void *context, struct process *process, bool is_exec);
  /* Told when PROCESS first maps code without a file.  */
  void (*making_code) (void *context, struct process *process);
  /* Told of each MAPPING that PROCESS gets from EVENT, and of each PROCESS that PARENT forks.  */
  void (*mapping) (void *context, struct process *process,
		   const struct event *event, const struct mapping *mapping);
  void (*forking) (void *context, struct process *process,
		   struct process *parent);
  /* Told of THREAD just before it is freed.  */
  void (*thread_ending) (void *context, struct thread *thread);
  void *context;
};

struct tracker
{
  struct binaries *binaries;
  struct tracker_observer observer;
  struct map processes;
  struct map threads;
  TAILQ_HEAD (, thread) exited;
  size_t live_threads;

  /* How often records have been lost.  */
  uint64_t losses;
  /* While mappings are read again from /proc: the time now.  */
  uint64_t reread_time;

  /* Whether a process has started another.  */
  bool has_children;
  uint64_t exits;
  /* Tasks that seemed to exit in the middle of exec, which is how the kernel
     stops sampling a set-uid or unreadable program; and the last one's name.  */
  uint64_t dropped_execs;
  char dropped_name[EVENT_NAME_SIZE];
};

/* Return a tracker that borrows BINARIES.  Release it with tracker_end, which
   accepts NULL.  */
extern struct tracker *tracker_begin (struct binaries *binaries,
				      struct tracker_observer observer);
extern void tracker_end (struct tracker *tracker);

/* Apply EVENT, which is no sample.  This may free any process or thread.  */
extern void tracker_apply (struct tracker *tracker, const struct event *event);

/* Give text that PROCESS has moved to other memory its binary back, if a check
   is due for a sample at TIME.  */
extern void tracker_check_moves (struct tracker *tracker,
				 struct process *process, uint64_t time);

/* Return the process PID, or NULL.  */
extern struct process *tracker_process (const struct tracker *tracker,
					uint32_t pid);

/* Return the thread that EVENT comes from, adding it if it is new.  */
extern struct thread *tracker_thread (struct tracker *tracker,
				      const struct event *event);

/* Return an id by which /proc leads to PROCESS, whose main thread may be gone.  */
extern uint32_t tracker_live_id (const struct tracker *tracker,
				 const struct process *process);

/* Return the file that the EVENT_MAP maps in PROCESS.  It points into EVENT.  */
extern struct mapped_file tracker_mapped_file (const struct tracker *tracker,
					       const struct process *process,
					       const struct event *event);

/* Free the process PID, if there is one.  */
extern void tracker_drop (struct tracker *tracker, uint32_t pid);

/* Free the threads last seen before TIME that IS_ALIVE says are gone, as their
   exits may have been lost.  With NULL, free them all.  */
extern void tracker_forget (struct tracker *tracker, uint64_t time,
			    bool (*is_alive) (uint32_t tid));

/* Return how many processes have a thread that has not exited.  */
extern size_t tracker_running (const struct tracker *tracker);

#endif
