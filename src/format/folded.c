/* Folded stacks: one line for each distinct stack.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/folded.h"

#include <string.h>

#include "analysis/calltree.h"
#include "util/alloc.h"
#include "util/buffer.h"
#include "util/text.h"

struct label
{
  char *text;
  size_t length;
};

/* Return NAME as a frame that no reader can misparse.  */
static struct label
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

  char *text = is_kernel ? xasprintf ("%s_[k]", safe) : safe;
  if (is_kernel)
    free (safe);
  return (struct label){ text, strlen (text) };
}

static void
add_frame (struct buffer *line, const struct profile *profile,
	   const struct call_node *node, struct label *labels)
{
  if (node->function == PROFILE_NONE)
    {
      struct label task = make_label (node->name, false);
      buffer_add (line, task.text, task.length);
      free (task.text);
      return;
    }

  struct label *label = &labels[node->function];
  if (label->text == NULL)
    {
      const struct object *object
	  = &profile->objects
		 .items[profile->functions.items[node->function].object];
      *label = make_label (node->name,
			   object->kind == OBJECT_KERNEL
			       || strcmp (object->path, "[kernel]") == 0);
    }
  *buffer_extend (line, 1) = ';';
  buffer_add (line, label->text, label->length);
}

static void
add_count (struct buffer *line, uint64_t count)
{
  char digits[24];
  char *start = digits + sizeof digits;
  *--start = '\n';
  for (; count != 0; count /= 10)
    *--start = (char) ('0' + count % 10);
  *--start = ' ';
  buffer_add (line, start, (size_t) (digits + sizeof digits - start));
}

/* Time is counted in samples: the shortest, if runs of several rates were summed.
   Other events, and times that came without samples, are given as they are.  */
static uint64_t
weight_of_count (const struct profile *profile)
{
  uint64_t shortest = 0;
  for (size_t i = 0; profile->event.is_time && i < profile->nodes.count; i++)
    {
      const struct node *node = &profile->nodes.items[i];
      uint64_t length = node->samples != 0 ? node->weight / node->samples : 0;
      if (length != 0 && (shortest == 0 || length < shortest))
	shortest = length;
    }
  return shortest != 0 ? shortest : 1;
}

bool
folded_write (const struct output_job *job,
	      struct failure *why __attribute__ ((unused)))
{
  const struct profile *profile = job->profile;
  struct calltree tree;
  calltree_make (profile,
		 (struct calltree_options){ job->options->inlines,
					    job->options->threads, true },
		 &tree);

  struct label *labels = xcalloc (profile->functions.count, sizeof *labels);
  struct buffer line = { 0 };
  uint64_t step = weight_of_count (profile);
  /* The length of the line at each depth.  */
  VECTOR (size_t) lengths = { 0 };
  VECTOR_PUSH (&lengths, 0);
  size_t depth = 0;
  for (uint32_t i = 0; (i = calltree_next (&tree, i, &depth)) != 0;)
    {
      const struct call_node *node = &tree.nodes.items[i];
      line.size = lengths.items[depth - 1];
      add_frame (&line, profile, node, labels);
      lengths.count = depth;
      VECTOR_PUSH (&lengths, line.size);

      if (node->self_weight != 0)
	{
	  uint64_t count = (node->self_weight + step / 2) / step;
	  add_count (&line, count != 0 ? count : 1);
	  fwrite (line.data, 1, line.size, job->stream);
	}
    }

  for (size_t i = 0; i < profile->functions.count; i++)
    free (labels[i].text);
  free (labels);
  free (lengths.items);
  free (line.data);
  free (tree.nodes.items);
  return true;
}
