/* Call trees for people to read: without recursion or start-up, the heaviest branch first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_OUTLINE_H
#define ANALYSIS_OUTLINE_H 1

#include "analysis/difference.h"

/* What the caller makes of a function, as bits.  */
enum outline_trait
{
  /* It must not vanish in the folding of a recursion that it lies in.  */
  OUTLINE_PINNED = 1,
  /* If any function is wanted, branches that have none are hidden; an unwanted one hides its
     branch.  */
  OUTLINE_WANTED = 2,
  OUTLINE_UNWANTED = 4
};

struct outline_node
{
  /* By BEFORE and AFTER: the stacks that end here, and those that pass through or end here.  */
  uint64_t self[2];
  uint64_t total[2];
  /* A number in PROCESSES if it IS_PROCESS, and else that of a function.  */
  uint32_t label;
  uint32_t parent;
  /* Or PROFILE_NONE.  Children are by falling size and then by label, but the hidden ones last.  */
  uint32_t first_child;
  uint32_t next;
  uint32_t child_count;
  /* PROFILE_NONE unless it recurs.  Then the function through which most has been folded into it, or else its
     own.  */
  uint32_t recurs_from;
  bool is_process;
  bool is_hidden;
  /* Whether its function is further up too, and whether no recursion is folded across it.  */
  bool is_repeat;
  bool is_barrier;
};

/* The first node is the top, which stands for everything.  Parents come before their
   children.  */
struct outline
{
  VECTOR (struct outline_node) nodes;
  struct intern processes;
};

struct outline_source
{
  /* Selections with names and stacks; that of BEFORE may be NULL.  For each function of either,
     its number, which is an index of TRAITS.  */
  const struct profile *const *profiles;
  uint32_t *const *numbers;
  const unsigned char *traits;
  /* No node of a smaller size will be shown.  */
  uint64_t least;
  bool has_wanted;
  bool inlines;
  bool folds_recursion;
};

/* Fill *OUTLINE with the processes, and below each function those that it calls.  Where recursion is
   folded, a function's call of itself counts at its node, and a longer cycle has nodes for its first
   round and for all later ones.  So each edge is a call that happened, and self figures are exact.  Otherwise children are not linked.
   Release it with outline_end.  */
extern void outline_begin (struct outline *outline,
			   const struct outline_source *source);
extern void outline_end (struct outline *outline);

/* Return a new child of PARENT.  */
extern uint32_t outline_add (struct outline *outline, uint32_t parent,
			     uint32_t label);

/* Link the children of every node, once all have their totals.  Of those below the size LEAST, just the
   first is linked.  */
extern void outline_order (struct outline *outline, uint64_t least);

#endif
