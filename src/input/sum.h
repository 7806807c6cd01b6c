/* The sum that saved profiles are added to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef INPUT_SUM_H
#define INPUT_SUM_H 1

#include "input/repeats.h"
#include "store/binaries.h"
#include "util/progress.h"

/* The most distinct addresses, and the most arcs: a few GiB of memory.  */
#define SUM_ENTRY_LIMIT 20000000

#define SUM_WARNING_LIMIT 5

struct input_options
{
  /* The program that plain gmon files belong to, or NULL.  */
  const char *executable;
  /* Whether to keep processes apart.  */
  bool per_process;
  /* Whether EXECUTABLE may be meant for another profile, so that it need not
     fit this one.  */
  bool executable_is_shared;
  /* Whether to download binaries even for code that has its names.  */
  bool wants_code;
  /* Whether to refuse an input without times.  */
  bool needs_times;
  /* May be NULL.  It is called with CONTEXT before each file is read, and
     fails to refuse that.  */
  bool (*check_file) (const void *context, const char *path,
		      struct failure *why);
  const void *context;
};

/* Set the first three members and leave the rest zero.  */
struct sum
{
  const struct input_options *options;
  struct profile *profile;
  struct binaries *binaries;

  /* The program of -x or a.out, once opened, and whether an input was its.  */
  struct binary *executable;
  bool executable_is_used;
  /* An input whose program has no build-id and is not that one, or NULL.  */
  const char *misfit_source;
  /* For objects whose binary was looked for, the path in PROFILE's strings of
     a file of another build that stood in its place, or else "".  */
  struct map sought;

  /* The first inputs that had an event and arcs, in PROFILE's strings.  */
  const char *event_source;
  const char *arc_source;
  /* What the former has for each metric of PROFILE, and whether another covered other
     modes.  */
  struct metric first_metrics[PROFILE_METRIC_LIMIT];
  bool has_mixed_modes;
  uint64_t arc_total;
  bool is_flat;
  struct map runs;
  struct repeats repeats;
  /* The counts in those gmon files that tell how many samples they stand for, and
     that number.  */
  uint64_t gmon_counts;
  uint64_t gmon_samples;
  /* The first warnings in the accounts of the inputs, each after its path, in PROFILE's strings; and
     how many there are.  */
  const char *warnings[SUM_WARNING_LIMIT];
  size_t warning_count;
  struct progress progress;
};

extern void sum_end (struct sum *sum);

/* Each of these takes note of what the input at PATH holds, and fails if that
   cannot be added to the earlier inputs.  The sum keeps the metrics that all have.  */
extern bool sum_metrics (struct sum *sum, const char *path,
			 const struct metric *metrics, size_t count,
			 const struct profile_run *run, struct failure *why);
extern bool sum_arc_kind (struct sum *sum, const char *path, bool has_calls,
			  struct failure *why);

/* Check that there is room for WEIGHT in the first metric, and for arcs of ARC_COUNT, which are
   then taken as added.  */
extern bool sum_has_room (struct sum *sum, const char *path, uint64_t weight,
			  uint64_t arc_count, struct failure *why);

/* Add the figures of RUN, unless one with this KEY has been added.  Zero is the
   key of no other.  */
extern void sum_run (struct sum *sum, const struct profile_run *run,
		     uint64_t key);

/* Print the warnings of the inputs, unless the profile has the account of its one run.  */
extern void sum_repeat_warnings (const struct sum *sum);

/* Give up the stacks of SUM, since an input has none.  */
extern void sum_flatten (struct sum *sum);

/* Add all of PART, which was read from PATH, has passed sum_metrics, and may be
   changed.  */
extern bool sum_profile (struct sum *sum, const char *path,
			 struct profile *part, struct failure *why);

#endif
