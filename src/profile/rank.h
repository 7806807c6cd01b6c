/* The rank of a process in a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_RANK_H
#define PROFILE_RANK_H 1

#include <stdint.h>

/* Above the size of any job.  */
#define RANK_LIMIT 1000000000

/* Return the rank that an MPI launcher or Slurm gave us, plus one, or zero.  */
extern uint32_t rank_from_environment (void);

#endif
