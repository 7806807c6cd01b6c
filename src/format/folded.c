/* Folded stacks: one line for each distinct stack.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/calltree.h"
#include "output/output.h"
#include "util/alloc.h"
#include "util/buffer.h"
#include "util/text.h"

/* Return NAME as a frame that no reader can misparse.  */
static char *
make_label (const char *name, bool is_kernel)
{
  char *safe = text_escape (name[0] != '\0' ? name : "[unnamed]");
  for (char *at = safe; (at = strchr (at, ';')) != NULL;)
    *at = ':';

  /* A last word of digits would be taken for a count; a leading space or #
     for indentation or a comment.  */
  size_t end = strlen (safe);
  while (end > 0 && strchr ("0123456789.", safe[end - 1]) != NULL)
    end--;
  if (end > 0 && safe[end - 1] == ' ')
    safe[end - 1] = '_';
  if (safe[0] == ' ' || safe[0] == '#')
    safe[0] = '_';

  if (is_kernel)
    text_append (&safe, "_", xstrdup ("[k]"));
  return safe;
}

static void
add_frame (struct buffer *line, const struct calltree *tree,
	   const struct call_node *node, char **labels)
{
  if (node->depth == CALLTREE_ROOT_DEPTH)
    {
      AUTO_FREE char *task = make_label (calltree_name (tree, node), false);
      buffer_add (line, task, strlen (task));
      return;
    }

  char **label = &labels[node->label];
  if (*label == NULL)
    *label = make_label (
	calltree_name (tree, node),
	object_is_kernel (profile_object_of (tree->profile, node->label)));
  *buffer_extend (line, 1) = ';';
  buffer_add (line, *label, strlen (*label));
}

/* CPU time is counted in samples: the shortest, if runs of several rates were summed.
   Elapsed time is in microseconds.  Other events, and times that came without samples, are given as they are.  */
static uint64_t
weight_of_count (const struct profile *profile)
{
  if (metric_is_elapsed (profile->metric))
    return 1000;
  uint64_t shortest = 0;
  for (size_t i = 0;
       metric_is_time (profile->metric) && i < profile->totals.count; i++)
    {
      struct figure figure = profile->totals.items[i].figure;
      uint64_t length
	  = figure.samples != 0 ? figure.weight / figure.samples : 0;
      if (length != 0 && (shortest == 0 || length < shortest))
	shortest = length;
    }
  return shortest ?: 1;
}

static bool
folded_write (const struct output_job *job, struct failure *why UNUSED)
{
  const struct profile *profile = job->profile;
  AUTO_FREE struct calltree tree = calltree_make (
      profile, (struct calltree_options){
		   job->options->threads ? CALLTREE_THREAD_NAMES
					 : CALLTREE_PROCESS_NAMES,
		   job->options->inlines, .by_name = true });

  AUTO_FREE char **labels = xcalloc (profile->functions.count, sizeof *labels);
  AUTO_FREE struct buffer line = { 0 };
  uint64_t step = weight_of_count (profile);
  /* The length of the line at each depth.  */
  AUTO_FREE VECTOR (size_t) lengths = { 0 };
  VECTOR_PUSH (&lengths, 0);
  for (const struct call_node *node = tree.nodes + 1;
       node < tree.nodes + tree.count; node++)
    {
      line.size = lengths.items[node->depth - 1];
      add_frame (&line, &tree, node, labels);
      lengths.count = node->depth;
      VECTOR_PUSH (&lengths, line.size);
      if (node->self.weight != 0)
	{
	  uint64_t count = (node->self.weight + step / 2) / step;
	  char digits[24] = " ";
	  buffer_add (
	      &line, digits,
	      (size_t) (stpcpy (text_digits (digits + 1, count ?: 1, 1), "\n")
			- digits));
	  fwrite (line.data, 1, line.size, job->stream);
	}
    }

  for (size_t i = 0; i < profile->functions.count; i++)
    free (labels[i]);
  return true;
}

const struct output_format folded_output = {
  .name = "folded",
  .argument = N_ ("FILE"),
  .doc = N_ ("Write one line for each distinct stack"),
  .target = TO_FILE,
  .needs = NEED_STACKS | NEED_SYMBOLS,
  .write = folded_write,
};
