/* Tasks taken together as processes, programs or threads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_GROUPS_H
#define ANALYSIS_GROUPS_H 1

#include "analysis/ranking.h"

enum group_kind
{
  /* A process under one name, so that an exec starts another.  */
  GROUP_PROCESSES,
  /* The same, but all of one name together if they are many and there are other names, as in a build.  */
  GROUP_FEW_PROCESSES,
  GROUP_THREADS,
  /* For pairing two runs, whose ids differ: all processes of a name, and the threads of a name
     numbered in the order of their ids.  */
  GROUP_PROGRAMS,
  GROUP_NUMBERED_THREADS
};

struct group
{
  /* Names may be NULL.  Ids are zero where they are not known or not all the same.  */
  const char *process_name;
  const char *thread_name;
  uint32_t pid;
  uint32_t tid;
  int32_t rank;
  /* How many processes it has, or its number among threads of the name.  */
  uint32_t count;
};

/* One for each row of a ranking.  Free the items to release them.  */
struct groups
{
  VECTOR (struct group);
};

/* Give RANKING and GROUPS the rows of KIND that the selection PROFILE needs, which must outlive
   them.  Return, for the caller to free, the row of each task that has totals.  Threads take
   stacks.  */
extern uint32_t *groups_add (struct groups *groups, struct ranking *ranking,
			     const struct profile *profile,
			     enum group_kind kind);

#endif
