/* The rank of a process in a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_RANK_H
#define PROFILE_RANK_H 1

#include "util/system.h"

/* Above the size of any job.  */
#define RANK_LIMIT 1000000000

/* For a process outside any job, or one whose rank is not known.  */
#define RANK_NONE (-1)

/* Return NUMBER as a rank, or RANK_NONE if it can be none.  */
static inline int32_t
rank_of (uint64_t number)
{
  return number < RANK_LIMIT ? (int32_t) number : RANK_NONE;
}

/* Return the rank that an MPI launcher or Slurm gave us, or RANK_NONE.  */
extern int32_t rank_from_environment (void);

#endif
