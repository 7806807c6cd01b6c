/* Splitting a profile by process or by thread name.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_SPLIT_H
#define PROFILE_SPLIT_H 1

#include "profile/profile.h"

/* The samples of one process, of the threads of one name, or of both.  */
struct split_part
{
  /* Zero and RANK_NONE where not known, or not what the split is by.  */
  uint32_t pid;
  int32_t rank;
  /* NULL likewise.  A process has the name under which it did most.  */
  const char *process_name;
  const char *thread_name;
  uint64_t weight;
  uint64_t name_weight;
  VECTOR (struct total) totals;
  VECTOR (struct total) others;
  VECTOR (struct arc) arcs;
};

struct split
{
  const struct profile *profile;
  /* By rank, then by falling weight.  */
  VECTOR (struct split_part) parts;
};

/* Fill *SPLIT from the selection PROFILE, which must outlive it.  Release it
   with split_end.  */
extern void split_begin (struct split *split, const struct profile *profile,
			 bool by_process, bool by_thread);
extern void split_end (struct split *split);

/* Return a profile of PART alone.  Release it with profile_end.  */
extern struct profile *split_extract (const struct split *split,
				      const struct split_part *part);

#endif
