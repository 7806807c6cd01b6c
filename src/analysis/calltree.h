/* The stacks of a profile, as a tree of functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_CALLTREE_H
#define ANALYSIS_CALLTREE_H 1

#include "profile/profile.h"

struct calltree_options
{
  /* Whether inlined functions get frames.  */
  bool inlines;
  /* Whether stacks start from the thread's name, not the process's.  */
  bool threads;
  /* Whether functions that look alike are one, as overloads do.  Then a node
     has any one of them; the kernel's are still kept apart.  */
  bool by_name;
};

struct call_node
{
  /* PROFILE_NONE for the top, and for its children, which are the tasks.  */
  uint32_t function;
  uint32_t parent;
  /* Zero for none.  Children are in the order of their names.  */
  uint32_t first_child;
  uint32_t next_sibling;
  /* Of the function or the task.  */
  const char *name;
  /* Of the stacks that end here, and of those that pass through or end here.  */
  uint64_t self_samples;
  uint64_t self_weight;
  uint64_t total_samples;
  uint64_t total_weight;
};

/* The first node is the top.  Parents come before their children.  */
struct calltree
{
  VECTOR (struct call_node) nodes;
};

/* Fill *TREE from PROFILE, which has names and must outlive it.  Free the items
   to release it.  */
extern void calltree_make (const struct profile *profile,
			   struct calltree_options options,
			   struct calltree *tree);

/* Return the node that follows INDEX in a walk that visits parents first, or
   zero at the end.  *DEPTH, which is zero at the top, is kept up to date.  */
extern uint32_t calltree_next (const struct calltree *tree, uint32_t index,
			       size_t *depth);

/* Return an array with the weight of the stacks that each function of PROFILE
   is on; recursion counts once.  The caller frees it.  */
extern uint64_t *calltree_inclusive (const struct calltree *tree,
				     const struct profile *profile);

#endif
