/* A profile's threads and processes.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_THREADS_H
#define ANALYSIS_THREADS_H 1

#include "profile/profile.h"
#include "util/sort.h"

/* A task is a thread under one name.  This is all of it, named as it was while it weighed most.
   Without ids, names are all that tells threads apart.  */
struct threads_row
{
  const char *process_name;
  const char *name;
  uint32_t pid;
  uint32_t tid;
  int32_t rank;
  bool is_idle;
  /* Counts up from zero.  */
  uint32_t process;
};

struct threads
{
  /* By rank, pid and tid.  */
  VECTOR (struct threads_row) rows;
  /* For each task that has a total in any metric, the index of its row.  */
  uint32_t *of_task;
};

/* Fill *THREADS from the selection PROFILE, which has stacks and must outlive it.  Release it with
   threads_end.  */
extern void threads_begin (struct threads *threads,
			   const struct profile *profile);
extern void threads_end (struct threads *threads);

/* Return, for the caller to free, the row and the index of each total of PROFILE, in the order of
   their rows.  It is that of THREADS, or another of its metrics.  */
extern struct sort_pair *threads_order (const struct threads *threads,
					const struct profile *profile);

#endif
