/* The rows of the live view.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef TOP_BOARD_H
#define TOP_BOARD_H 1

#include "analysis/groups.h"
#include "analysis/hottest.h"

enum board_kind
{
  BOARD_FUNCTIONS,
  BOARD_PROCESSES,
  BOARD_THREADS
};

enum board_order
{
  ORDER_SELF,
  ORDER_TOTAL,
  ORDER_NAME,
  ORDERS
};

struct board_row
{
  uint64_t self;
  uint64_t total;
  /* Raw, and borrowed from the profile.  */
  const char *name;
  /* What it is, in this and any later board of its kind: a function, or a pid and a tid.  */
  uint64_t key;
  /* The function's hottest caller, or the task's hottest function.  */
  struct favourite partner;
};

/* Free the items to release it.  */
struct board
{
  VECTOR (struct board_row);
};

/* Fill *BOARD from the selection PROFILE, which has names, and stacks if KIND is BOARD_THREADS.  */
extern void board_make (struct board *board, const struct profile *profile,
			enum board_kind kind, bool inlines);
extern void board_sort (struct board *board, enum board_order order);

#endif
