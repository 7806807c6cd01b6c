/* The rank of a process in a parallel job.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/rank.h"

int32_t
rank_from_environment (void)
{
  /* Slurm comes last: under mpirun its number is that of the launcher.  */
  static const char *const names[] = {
    "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
    "PALS_RANKID",	    "SLURM_PROCID"
  };
  for (size_t i = 0; i < COUNT_OF (names); i++)
    {
      const char *text = getenv (names[i]);
      if (text == NULL || text[0] == '\0'
	  || text[strspn (text, "0123456789")] != '\0')
	continue;
      int32_t rank = rank_of (strtoul (text, NULL, 10));
      if (rank != RANK_NONE)
	return rank;
    }
  return RANK_NONE;
}
