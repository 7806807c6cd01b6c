/* What the stages of collection share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef COLLECT_STATE_H
#define COLLECT_STATE_H 1

#include "collect/account.h"
#include "profile/profile.h"
#include "store/kallsyms.h"
#include "unwind/unwind.h"

/* How to treat the samples of one of the run's events, whose metric has the same index.  */
struct collect_source
{
  /* Whether samples in the kernel get its frames.  */
  bool with_kernel;
  /* The modes that are unwanted though they are sampled.  */
  bool drops_user;
  bool drops_kernel;
  /* Whether it has no metric, but gives the stacks of switches.  */
  bool is_of_switches;
  bool is_tracepoint;
  /* Filled in: all the samples that came, and those of them that were wanted.  */
  uint64_t delivered;
  uint64_t received;
};

struct collect_options
{
  /* Callers to unwind.  */
  uint32_t max_frames;
  /* The bytes of a stack that the kernel copies, and that BPF may.  */
  uint32_t stack_size;
  uint32_t stack_limit;
  bool always_libdwfl;
  /* Whether any output shows names, and whether any needs pids and tids.  */
  bool wants_names;
  bool wants_ids;
  /* Whether to drop the events of all but known processes and their children.  */
  bool only_known;
  /* A bit for each enum runtime whose files of names are written just for us.  */
  unsigned prepared_runtimes;
  /* How many processes the account lists singly.  */
  size_t row_limit;

  /* Give SINK the name and mappings that thread TID of PID has now, and return
     whether it is still there.  NULL if there is no asking.  */
  bool (*reread) (uint32_t pid, uint32_t tid, const struct event_sink *sink);
  bool (*is_alive) (uint32_t tid);
};

/* A frame of Python, or a mark, that stands right inside the native frame RUNNER.  */
struct python_frame
{
  uint32_t location;
  uint32_t runner;
};

/* The frames of the sample in hand, innermost first.  */
struct callchain
{
  /* NULL if a preview has found them.  */
  struct frame *frames;
  size_t count;
  /* Of the first of the user's, and of the last.  */
  uint64_t sp;
  uint64_t last_sp;
  /* How many of them are the kernel's, and why there are no more.  */
  size_t kernel_count;
  enum unwind_end end;
  /* Those of Python; why they end in a mark, if they do; and why any are missing.  */
  const struct python_frame *python;
  size_t python_count;
  enum unwind_end python_end;
  enum python_lack lack;
};

/* For fetched.h.  */
struct fetched
{
  uint32_t tid;
  uint32_t cost_ns;
  bool has_frames;
  struct fetch_frames *frames;
  /* Unless empty, ROOM bytes and then the stack from PAGES_ADDRESS on.  */
  struct buffer pages;
  size_t room;
  uint64_t pages_address;
  /* The last page that came.  */
  bool owes_receipt;
  uint32_t ring;
  uint32_t serial;
};

/* For preview.h: the samples that have been scouted, and the first that is still to come.  */
struct preview
{
  size_t count;
  size_t next;
  struct scout_task walks[EVENT_PREVIEW_LIMIT];
  struct stack_path paths[EVENT_PREVIEW_LIMIT];
  /* The task and the mappings that each had then.  */
  uint32_t tasks[EVENT_PREVIEW_LIMIT];
  struct maps maps[EVENT_PREVIEW_LIMIT];
};

struct collector
{
  struct collect_options options;
  /* Borrowed.  KALLSYMS and FETCHER may be NULL.  */
  struct fetcher *fetcher;
  struct profile *profile;
  struct kallsyms *kallsyms;
  /* With ONLY_KNOWN, a process to take in when it calls exec.  */
  uint32_t awaited_pid;
  /* Set by the caller.  TIMELINES is NULL without --wall, and is the collector's.  */
  struct collect_source sources[PROFILE_METRIC_LIMIT];
  struct timelines *timelines;
  /* Set by the caller: the time of the newest event that is waiting.  */
  uint64_t newest_time;
  /* And whether this is a forked copy, whose processes only seem to end.  */
  bool is_snapshot;
  /* And whether sampling is off.  */
  bool is_paused;

  struct account account;
  /* Counts the events that change processes.  */
  uint64_t changes;
  /* Counts the tasks that ended while sampling was off.  */
  uint64_t unseen_exits;
  /* Counts the frames in code without a file.  */
  uint64_t jit_frames;
  /* Count all switches, wanted or not, and the user stacks that were copied at them, a deep one
     as several.  */
  uint64_t switches;
  uint64_t switch_stacks;

  struct tracker *tracker;
  struct unwinder *unwinder;
  struct pythons *pythons;
  struct fetched fetched;
  struct frame *frames;
  uint32_t *locations;
  struct preview preview;
  /* From the key of a binary to its object in the profile.  */
  struct map objects;
  /* For each ring: until when it is throttled at most, and since when it has been
     full.  */
  struct map throttled;
  struct map full_rings;

  uint64_t losses_swept;
  uint64_t sweep_time;
};

#endif
