/* Adding the records of a gmon file to a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_GMON_COUNTS_H
#define FORMAT_GMON_COUNTS_H 1

#include "format/gmon/records.h"
#include "input/sum.h"

/* What the counts of one file mean.  */
struct counts_meaning
{
  uint32_t object;
  uint32_t task;
  bool is_time;
  bool has_calls;
  /* Whether sampled arcs start after their call instructions, not within them.  */
  bool has_return_addresses;
  /* The weight of a count at this RATE.  */
  uint64_t unit;
  uint32_t rate;
  /* Whether counts are not samples, and if so how many samples a unit of weight
     stands for.  */
  bool is_weighted;
  double sample_density;
  /* What to add to the file's addresses to get those of the link.  */
  uint64_t load_base;
};

/* What was found in the file.  */
struct counts_totals
{
  uint64_t weight;
  /* Arcs that lead somewhere.  */
  uint64_t arcs;
  /* The parts of those two that are outside the object's code.  */
  uint64_t stray_weight;
  uint64_t stray_arcs;
  /* Whether a bin holds all that it can.  */
  bool has_full_bin;
};

extern bool counts_add (struct sum *sum, const struct records_file *file,
			const struct counts_meaning *meaning,
			struct counts_totals *totals, struct failure *why);

#endif
