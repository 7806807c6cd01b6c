/* The call paths that lead to waits and to tracepoints.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/paths.h"

#include "analysis/calltree.h"
#include "profile/state.h"
#include "util/clock.h"
#include "util/text.h"

/* Enough to get from a system call through a lock's layers to whoever wanted it.  */
#define PATH_FRAMES 10

static char *
describe (const struct calltree *tree, const struct call_node *node)
{
  AUTO_FREE char *frames = NULL;
  for (size_t count = 0; node->depth != CALLTREE_ROOT_DEPTH;
       node = &tree->nodes[node->parent])
    {
      /* A kernel thread has only frames of the kernel.  */
      if (object_is_kernel (profile_object_of (tree->profile, node->label))
	  && tree->nodes[node->parent].depth != CALLTREE_ROOT_DEPTH)
	continue;
      if (count++ <= PATH_FRAMES)
	text_append (&frames, " <- ",
		     xstrdup (count <= PATH_FRAMES ? calltree_name (tree, node)
						   : "..."));
    }
  const char *process = calltree_name (tree, node);
  return xasprintf ("%s%s%s", process, process[0] != '\0' ? ": " : "", frames);
}

static int
compare_paths (const void *first, const void *second)
{
  const struct path *a = first;
  const struct path *b = second;
  return COMPARE (b->weight, a->weight) ?: strcmp (a->text, b->text);
}

void
paths_begin (struct paths *paths, const struct profile *profile, bool inlines)
{
  *paths = (struct paths){ 0 };
  bool wants_all = metric_is_tracepoint (profile->metric)
		   || (strcmp (profile->metric->name, "ctx-switches") == 0);
  if (profile->is_flat || !(wants_all || metric_is_elapsed (profile->metric)))
    return;
  AUTO_FREE struct calltree tree
      = calltree_make (profile, (struct calltree_options){ .inlines = inlines,
							   .by_name = true });
  for (const struct call_node *node = tree.nodes;
       node < tree.nodes + tree.count; node++)
    {
      if (node->self.weight == 0
	  || !(wants_all || state_is_wait (calltree_name (&tree, node))))
	continue;
      AUTO_FREE char *text = describe (&tree, node);
      uint32_t index = intern_number (&paths->texts, text);
      if (paths->items == NULL || index == paths->count)
	VECTOR_ADD (paths, .text = paths->texts.entries.items[index].bytes);
      paths->items[index].weight += node->self.weight;
    }
  VECTOR_SORT (paths, compare_paths);
}

void
paths_end (struct paths *paths)
{
  free (paths->items);
  intern_clear (&paths->texts);
}

char *
paths_describe_idle (const struct profile *profile)
{
  if (profile->idle_threads == 0)
    return NULL;
  return xasprintf (
      ngettext (
	  "%" PRIu64 " thread that never ran, %.2f s; see --idle-threads.",
	  "%" PRIu64 " threads that never ran, %.2f s; see --idle-threads.",
	  (unsigned long) profile->idle_threads),
      profile->idle_threads, clock_seconds (profile->idle_weight));
}
