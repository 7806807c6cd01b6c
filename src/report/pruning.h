/* Which branches of an outline get rows, and where.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef REPORT_PRUNING_H
#define REPORT_PRUNING_H 1

#include "analysis/outline.h"

enum pruning_kind
{
  /* A node; the frames in the middle of a long chain; the branches of a node that get no row.  */
  ROW_NODE,
  ROW_CHAIN,
  ROW_REST
};

struct pruning_row
{
  enum pruning_kind kind;
  /* The node, or the first of the chain; and for the latter two kinds, how many it stands for.  */
  uint32_t node;
  uint32_t count;
  /* How many forks lie above it, and whether it starts a branch of the last of those, and the last
     branch.  */
  uint32_t depth;
  bool is_branch;
  bool is_last;
  uint64_t total[2];
  /* Of AFTER, the parts of the total that no further row has: its own, and that of branches too small
     for a row of the rest.  */
  uint64_t self;
  uint64_t small;
};

struct pruning
{
  /* The caller sets these.  Branches below LEAST get no rows.  Unless ROW_LIMIT is zero, that is raised
     and chains are shortened until so many rows are enough.  */
  const struct outline *outline;
  uint64_t least;
  size_t row_limit;
  /* Whether the start of a chain says more than its end.  */
  bool favours_start;

  /* Free the items to release it.  */
  VECTOR (struct pruning_row) rows;
  bool shortens_chains;
};

extern void pruning_make (struct pruning *pruning);

#endif
