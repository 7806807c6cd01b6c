/* The command line.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H 1

#include "output/destination.h"
#include "perf/procfs.h"

/* The kernel can copy no deeper stack.  */
#define OPTIONS_FRAME_LIMIT 8192

/* Strings are borrowed from the arguments.  */
struct options
{
  /* The source: a command, processes, a cgroup, or with none the whole system.  */
  char **command;
  struct id_list pids;
  const char *cgroup;
  /* Or saved profiles.  */
  struct string_list inputs;
  const char *baseline;

  const char *event;
  bool list_events;
  /* Zero where not given.  */
  uint64_t frequency;
  uint64_t duration_ns;
  uint64_t interval_ns;
  /* With their defaults filled in.  */
  uint32_t max_frames;
  uint32_t stack_size;
  bool with_kernel;
  bool short_tasks;
  bool always_libdwfl;
  const char *debug_path;

  /* In the order of the table of formats.  */
  VECTOR (struct destination) destinations;
  struct output_options output;
  /* The union of what they need, or what a plain run's summary does.  */
  unsigned needs;
  bool has_gmon;
};

/* Fill *OPTIONS and set the log level.  Wrong usage ends the program with status
   64.  Release OPTIONS with options_free.  */
extern void options_parse (int argc, char **argv, struct options *options);
extern void options_free (struct options *options);

#endif
