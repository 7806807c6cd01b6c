/* The stacks of a profile as one tree, and the totals of its functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ANALYSIS_CALLTREE_H
#define ANALYSIS_CALLTREE_H 1

#include "profile/profile.h"

/* What stacks have in common if they start from one root.  */
enum calltree_roots
{
  CALLTREE_PROCESS_NAMES,
  CALLTREE_THREAD_NAMES,
  CALLTREE_RANKS
};

struct calltree_options
{
  enum calltree_roots roots;
  /* Whether inlined functions get nodes.  */
  bool inlines;
  /* Whether functions that look alike are one, as overloads do.  Then a node
     has any one of them; the kernel's are still kept apart.  */
  bool by_name;
  /* Whether nothing is merged or sorted, and labels are locations.  */
  bool by_location;
  /* Unless NULL, it gets the node of each of the profile's totals.  */
  uint32_t *leaves;
};

/* The depth of the roots.  The top, above them, is the first node.  */
#define CALLTREE_ROOT_DEPTH 1

struct call_node
{
  /* For a root one of its tasks, and below that a function.  */
  uint32_t label;
  uint32_t parent;
  uint32_t depth;
  /* The first node that is not below this one.  */
  uint32_t end;
  /* Of the stacks that end here, and of those that pass through or end here.  */
  struct figure self;
  struct figure total;
};

/* The nodes are in preorder.  Children are in the order of their names or
   ranks.  */
struct calltree
{
  struct call_node *nodes;
  uint32_t count;
  const struct profile *profile;
  struct calltree_options options;
};

/* The weight of the stacks that end in some nodes, and of those that have
   any.  */
struct calltree_sum
{
  uint64_t self;
  uint64_t total;
  uint32_t counted_until;
};

/* Return the tree of the selection PROFILE, which has names and must outlive
   it.  Like a vector, it is released by AUTO_FREE.  */
extern struct calltree calltree_make (const struct profile *profile,
				      struct calltree_options options);

/* Return the name of the task or function of NODE.  */
extern const char *calltree_name (const struct calltree *tree,
				  const struct call_node *node);

/* Add the nodes below the node TOP to SUMS, which has an entry for each
   function or, unless GROUPS is NULL, for each number that GROUPS gives to a
   function.  */
extern void calltree_sum (const struct calltree *tree, uint32_t top,
			  const uint32_t *groups, struct calltree_sum *sums);

/* A sample counts once for a function, a call or a line, however often
   recursion repeats it.  Each such thing keeps a *COUNTED_UNTIL, at first zero,
   and is shown its nodes in order.  Return whether that from INDEX to END is
   below none of the others, so that its total counts.  */
static inline bool
calltree_counts (uint32_t *counted_until, uint32_t index, uint32_t end)
{
  if (index < *counted_until)
    return false;
  *counted_until = end;
  return true;
}

#endif
