/* What a growing profile has gained in its last few seconds.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/window.h"

struct window *
window_begin (uint64_t time)
{
  struct window *window = xcalloc (1, sizeof *window);
  window->slices->start_time = time;
  return window;
}

void
window_end (struct window *window)
{
  if (window == NULL)
    return;
  for (size_t i = 0; i <= WINDOW_SLICES; i++)
    {
      free (window->slices[i].totals.items);
      map_clear (&window->slices[i].indices);
    }
  free (window->copies.items);
  free (window);
}

static void
add_to (struct window_slice *slice, struct total total)
{
  uint32_t index
      = map_intern (&slice->indices, map_pair (total.stack, total.metric),
		    slice->totals.count);
  if (index == slice->totals.count)
    VECTOR_PUSH (&slice->totals, total);
  else
    figure_add (&slice->totals.items[index].figure, total.figure);
}

void
window_add (struct window *window, struct total total)
{
  add_to (window->slices, total);
}

void
window_move (struct window *window, struct total total, uint32_t stack)
{
  for (size_t i = WINDOW_SLICES + 1; i-- > 0;)
    {
      struct window_slice *slice = &window->slices[i];
      uint32_t index = map_get_index (&slice->indices,
				      map_pair (total.stack, total.metric));
      struct figure *figure
	  = index != MAP_ABSENT ? &slice->totals.items[index].figure : NULL;
      if (figure != NULL && figure->samples >= total.figure.samples
	  && figure->weight >= total.figure.weight)
	{
	  *figure = figure_less (*figure, total.figure);
	  total.stack = stack;
	  add_to (slice, total);
	  return;
	}
    }
}

void
window_turn (struct window *window, uint64_t time)
{
  struct window_slice oldest = window->slices[WINDOW_SLICES];
  memmove (window->slices + 1, window->slices, WINDOW_SLICES * sizeof oldest);
  map_clear (&oldest.indices);
  oldest.totals.count = 0;
  oldest.start_time = time;
  window->slices[0] = oldest;
}

void
window_reindex (struct window *window)
{
  for (size_t i = 0; i <= WINDOW_SLICES; i++)
    {
      struct window_slice *slice = &window->slices[i];
      map_clear (&slice->indices);
      for (uint32_t j = 0; j < slice->totals.count; j++)
	map_put_index (&slice->indices,
		       map_pair (slice->totals.items[j].stack,
				 slice->totals.items[j].metric),
		       j);
    }
}

struct extractor
{
  const struct profile *whole;
  struct profile *recent;
  /* From a task of WHOLE to that of RECENT, and for each stack of RECENT that of WHOLE.  */
  struct map tasks;
  VECTOR (uint32_t) origins;
  VECTOR (uint32_t) path;
};

static uint32_t
extract_stack (struct extractor *extractor, uint32_t stack)
{
  const struct stack_node *nodes = extractor->whole->stacks.items;
  uint32_t *copies = extractor->whole->window->copies.items;
  uint32_t copy = PROFILE_NONE;
  for (; stack != PROFILE_NONE && (copy = copies[stack]) == PROFILE_NONE;
       stack = nodes[stack].parent)
    VECTOR_PUSH (&extractor->path, stack);
  while (extractor->path.count != 0)
    {
      stack = extractor->path.items[--extractor->path.count];
      VECTOR_ADD (&extractor->recent->stacks, copy, nodes[stack].location,
		  PROFILE_NONE, PROFILE_NONE);
      copy = (uint32_t) extractor->recent->stacks.count - 1;
      copies[stack] = copy;
      VECTOR_PUSH (&extractor->origins, stack);
    }
  return copy;
}

static void
extract_total (struct extractor *extractor, struct total total)
{
  struct profile *recent = extractor->recent;
  uint32_t task
      = map_intern (&extractor->tasks, total.task, recent->tasks.count);
  if (task == recent->tasks.count)
    VECTOR_PUSH (&recent->tasks, extractor->whole->tasks.items[total.task]);
  total.task = task;
  total.stack = extract_stack (extractor, total.stack);
  profile_add_total (recent, total);
}

struct profile *
window_profile (const struct profile *whole, const struct profile *names)
{
  struct profile *recent = xmalloc (sizeof *recent);
  *recent = *names;
  recent->run = whole->run;
  recent->run.duration_ns = 0;
  recent->default_metric = whole->default_metric;
  VECTOR_FOREACH (metric, &whole->metrics)
    VECTOR_PUSH (&recent->metrics, *metric);
  VECTOR_FOREACH (metric, &recent->metrics)
    metric->samples = metric->weight = 0;
  recent->metric = recent->metrics.items;

  struct extractor extractor = { whole, .recent = recent };
  struct window *window = whole->window;
  while (window->copies.count < whole->stacks.count)
    VECTOR_PUSH (&window->copies, PROFILE_NONE);
  const struct window_slice *slices = window->slices;
  for (size_t i = 1; i <= WINDOW_SLICES && slices[i].start_time != 0; i++)
    {
      recent->run.duration_ns = slices->start_time - slices[i].start_time;
      VECTOR_FOREACH (total, &slices[i].totals)
	extract_total (&extractor, *total);
    }
  VECTOR_FOREACH (origin, &extractor.origins)
    window->copies.items[*origin] = PROFILE_NONE;
  free (extractor.origins.items);
  map_clear (&extractor.tasks);
  free (extractor.path.items);
  return recent;
}

void
window_release (struct profile *recent)
{
  if (recent == NULL)
    return;
  free (recent->metrics.items);
  free (recent->tasks.items);
  free (recent->stacks.items);
  free (recent->totals.items);
  free (recent);
}
