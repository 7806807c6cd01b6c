/* What happens in the profiled processes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef EVENT_EVENT_H
#define EVENT_EVENT_H 1

#include "arch/arch.h"

#define EVENT_NAME_SIZE 16
#define EVENT_BUILD_ID_LIMIT 20
#define EVENT_PREVIEW_LIMIT 64

enum event_type
{
  /* A record that we have no use for.  */
  EVENT_OTHER,
  EVENT_SAMPLE,
  EVENT_MAP,
  EVENT_FORK,
  EVENT_NAME,
  EVENT_EXIT,
  EVENT_LOST,
  /* The PMU could not take some samples.  */
  EVENT_SKIPPED,
  EVENT_THROTTLE,
  EVENT_UNTHROTTLE,
  /* A record of event/fetch.h, for the sample that comes next.  */
  EVENT_FETCH,
  /* The rest are for --wall.  A thread gets a CPU; leaves it, to sleep; or leaves it though it could go on.  */
  EVENT_SWITCH_IN,
  EVENT_SWITCH_OUT,
  EVENT_PREEMPTION,
  /* What /proc says of a thread: what it is doing, or how long it has been queued.  */
  EVENT_PROBE,
  EVENT_SCHEDSTAT
};

enum event_mode
{
  EVENT_IN_USER,
  EVENT_IN_KERNEL,
  /* In a guest or a hypervisor.  */
  EVENT_ELSEWHERE
};

/* The arrays hold 64-bit words in the host's order, perhaps unaligned.  */
struct event_sample
{
  enum event_mode mode;
  uint64_t pc;
  /* How many events it stands for, or zero if the period is fixed.  */
  uint64_t period;
  /* The kernel's own frames, innermost first, among context markers.  */
  const unsigned char *chain;
  size_t chain_count;
  /* Where the user's code was when its stack was copied, or zero.  The PC and
     registers of a precise event may be older.  */
  uint64_t interrupted_pc;
  /* What the kernel found from there on by following the frame pointer, which means
     something only as long as the code keeps one.  */
  const unsigned char *user_chain;
  size_t user_chain_count;
  /* Whether the task has a user side at all, as far as the sample tells.  */
  bool has_user_side;
  /* The CPU that REGISTERS are for, or NULL if there are none to use.  */
  const struct arch *arch;
  const unsigned char *registers;
  /* A probe has no REGISTERS, but just PC and this.  */
  uint64_t sp;
  /* The user stack from sp upwards.  */
  const unsigned char *stack;
  size_t stack_size;
  /* Whether the copy used all its room, so that the stack may go on.  */
  bool stack_is_full;
};

/* Return the word at INDEX among the registers of SAMPLE.  */
static inline uint64_t
event_register (const struct event_sample *sample, unsigned index)
{
  uint64_t value;
  memcpy (&value, sample->registers + sizeof value * index, sizeof value);
  return value;
}

enum probe_finding
{
  PROBE_GONE,
  /* On a CPU, or waiting for one.  */
  PROBE_RUNNABLE,
  PROBE_STOPPED,
  PROBE_IN_SYSTEM_CALL,
  PROBE_IN_PAGE_FAULT,
  PROBE_BLOCKED
};

/* A look at a thread, from the event's time until END_TIME.  */
struct event_probe
{
  uint64_t end_time;
  enum probe_finding finding;
  long system_call;
  /* If it is runnable, its CPU time so far.  */
  uint64_t running_ns;
  /* Whether we may not see more than its state.  */
  bool is_denied;
  /* The time since the last look, over the chance that it fell on this thread; and since when a wait must have lasted
     for this one to be a fair sample of it.  */
  uint64_t interval_ns;
  uint64_t fair_time;
};

struct event_map
{
  uint64_t start_pc;
  uint64_t size;
  uint64_t offset;
  /* As the process sees it.  */
  const char *path;
  /* The file is known by its build-id or, if that is empty, by these.  */
  uint64_t device;
  uint64_t inode;
  uint64_t generation;
  const unsigned char *build_id;
  size_t build_id_size;
};

/* Pointers are borrowed from the source, until its next event.  */
struct event
{
  enum event_type type;
  uint32_t pid;
  uint32_t tid;
  /* CLOCK_MONOTONIC in nanoseconds; zero for what was read from /proc.  */
  uint64_t time;
  /* The ring that it came through, which of the run's events took the sample, and the id
     of the perf event.  */
  uint32_t ring;
  uint32_t source;
  uint64_t source_id;
  union
  {
    struct
    {
      struct event_sample sample;
      struct event_probe probe;
    };
    struct event_map map;
    struct
    {
      const unsigned char *bytes;
      size_t size;
    } fetch;
    uint64_t queued_ns;
    struct
    {
      uint32_t parent_pid;
      uint32_t parent_tid;
    } fork;
    struct
    {
      const char *text;
      bool is_exec;
    } name;
    /* The number of records or samples; zero if a full ring only suggests a loss.  */
    uint64_t lost;
  };
};

/* Something that takes events, one at a time.  */
struct event_sink
{
  void (*take) (void *context, const struct event *event);
  void *context;
  /* Unless NULL, it is shown some of the samples that it is about to take: those very
     structures, in their order, with no mapping among them.  */
  void (*preview) (void *context, const struct event *samples, size_t count);
};

#endif
