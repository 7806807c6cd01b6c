/* Selecting from a profile what the outputs are to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/select.h"

#include "profile/state.h"
#include "util/alloc.h"
#include "util/text.h"

static int
compare_bins (const void *first, const void *second, void *context)
{
  const struct total *totals[] = { first, second };
  uint64_t keys[2];
  for (size_t i = 0; i < 2; i++)
    keys[i] = profile_is_anyone (context, totals[i]->task)
		  ? map_pair (1, profile_leaf (context, totals[i]))
		  : totals[i]->stack;
  return COMPARE (keys[0], keys[1]);
}

/* The bins of a single run are in order already.  */
static bool
is_in_order (struct profile *flat)
{
  const struct total *bins = flat->totals.items;
  for (size_t i = 1; i < flat->totals.count; i++)
    if (compare_bins (&bins[i - 1], &bins[i], flat) > 0)
      return false;
  return true;
}

/* Return whether OBJECT only waits on behalf of its callers.  */
static bool
is_runtime (const struct object *object)
{
  static const char *const prefixes[]
      = { "libc.so",   "libc-2.", "libc.musl", "libpthread", "ld-",
	  "libstdc++", "libc++",  "libgomp",   "libomp",     "[vdso]" };
  bool is_found = object_is_kernel (object) || !object_is_code (object);
  for (size_t i = 0; !is_found && i < COUNT_OF (prefixes); i++)
    is_found = startswith (object_name (object), prefixes[i]);
  return is_found;
}

uint32_t
select_caller (const struct profile *profile, uint32_t stack)
{
  const struct stack_node *nodes = profile->stacks.items;
  if (!state_is_at (profile, nodes[stack].location))
    return stack;
  uint32_t innermost = stack;
  for (uint32_t at = nodes[stack].parent; nodes[at].parent != PROFILE_NONE;
       at = nodes[at].parent)
    {
      const struct object *object
	  = profile_object_at (profile, nodes[at].location);
      if (!is_runtime (object))
	return at;
      if (innermost == stack && object_is_code (object))
	innermost = at;
    }
  return innermost;
}

/* Return PROFILE with METRIC, and without totals or arcs.  */
static struct profile *
make_empty (const struct profile *profile, uint32_t metric)
{
  struct profile *part = xmalloc (sizeof *part);
  *part = *profile;
  part->owns_stacks = false;
  memset (&part->metrics, 0, sizeof part->metrics);
  memset (&part->totals, 0, sizeof part->totals);
  memset (&part->others, 0, sizeof part->others);
  memset (&part->arcs, 0, sizeof part->arcs);
  VECTOR_FOREACH (original, &profile->metrics)
    VECTOR_PUSH (&part->metrics, *original);
  part->metric = &part->metrics.items[metric];
  return part;
}

/* Return whether FILTER keeps anything of a thread that is not idle.  TRAITS may be NULL.  */
static bool
has_active_thread (const struct profile *profile, const struct filter *filter,
		   const unsigned char *traits)
{
  VECTOR_FOREACH (total, &profile->totals)
    if (!profile->tasks.items[total->task].is_idle
	&& filter_keeps (filter, total->task,
			 traits != NULL ? traits[total->stack] : 0))
      return true;
  return false;
}

static void
discount (struct profile *part, uint32_t metric, struct figure figure)
{
  part->metrics.items[metric].samples -= figure.samples;
  part->metrics.items[metric].weight -= figure.weight;
}

/* Keep of TOTAL what lies in the stretch of PART.  */
static void
clip_total (struct profile *part, struct total *total)
{
  struct figure inside
      = series_sum (&part->times->totals.items[total->origin], part->stretch);
  discount (part, total->metric, figure_less (total->figure, inside));
  total->figure = inside;
}

/* Return the part of AMOUNT, of which GAP tells when it was, that lies in the stretch of PART.  */
static uint64_t
clip_gap (const struct profile *part, enum times_gap gap, uint64_t amount)
{
  const struct series *series = &part->times->gaps[gap];
  return figure_share (amount, series_sum (series, part->stretch).weight,
		       series_sum (series, STRETCH_ALL).weight);
}

/* Give PART its share of those figures of the run that go with the samples.  */
static void
share_run (struct profile *part, const struct profile *whole)
{
  struct profile_run *run = &part->run;
  uint64_t inside = 0;
  uint64_t all = 0;
  for (size_t i = 0; i < whole->metrics.count; i++)
    {
      inside += part->metrics.items[i].samples;
      all += whole->metrics.items[i].samples;
    }
  run->received = figure_share (run->received, inside, all);
  run->skipped = figure_share (run->skipped, inside, all);
  part->folded_samples = figure_share (part->folded_samples, inside, all);
}

/* Make the run of PART that of its stretch.  */
static void
clip_run (struct profile *part)
{
  struct profile_run *run = &part->run;
  run->start_ns += run->start_ns != 0 ? part->stretch.from : 0;
  /* A sum has the time of all its runs.  */
  run->duration_ns
      = figure_share (MAX (run->duration_ns, part->times->length_ns),
		      select_length (part), part->times->length_ns);
  run->lost = clip_gap (part, GAP_LOST, run->lost);
  run->throttled_ns = clip_gap (part, GAP_THROTTLED, run->throttled_ns);
  run->paused_ns = clip_gap (part, GAP_PAUSED, run->paused_ns);
}

/* Leave TOTAL, of an idle thread, out of PART.  IS_COUNTED is for each task.  */
static void
leave_out (struct profile *part, const struct total *total, bool *is_counted)
{
  discount (part, total->metric, total->figure);
  if (total->metric != select_metric (part))
    return;
  part->idle_weight += total->figure.weight;
  part->idle_threads += !is_counted[total->task];
  is_counted[total->task] = true;
}

struct selector
{
  const struct selection *selection;
  struct profile *part;
  /* Each is NULL if it is not needed.  For leave_out, and what each stack has and has become.  */
  bool *is_counted;
  const unsigned char *traits;
  const uint32_t *elided;
};

/* Give the part what is selected of TOTAL, whose ORIGIN is set.  */
static void
take_total (const struct selector *selector, struct total total)
{
  const struct selection *selection = selector->selection;
  struct profile *part = selector->part;
  bool is_left_out
      = selector->is_counted != NULL && part->tasks.items[total.task].is_idle;
  bool counts = total.metric == selection->metric && !is_left_out;
  unsigned traits
      = selector->traits != NULL ? selector->traits[total.stack] : 0;
  part->whole_weight += counts ? total.figure.weight : 0;
  if (select_is_timed (part))
    clip_total (part, &total);
  if (counts && filter_doubts (&selection->filter, total.task, traits))
    part->doubtful_weight += total.figure.weight;
  if (!filter_keeps (&selection->filter, total.task, traits))
    {
      discount (part, total.metric, total.figure);
      return;
    }

  /* Or all of it may have been moved.  */
  if (figure_is_empty (total.figure) && !part->is_flat)
    return;
  if (selector->elided != NULL)
    total.stack = selector->elided[total.stack];
  if (selection->by_address)
    total.stack = select_caller (part, total.stack);
  if (is_left_out)
    leave_out (part, &total, selector->is_counted);
  else if (counts)
    VECTOR_PUSH (&part->totals, total);
  else
    VECTOR_PUSH (&part->others, total);
}

const struct profile *
select_begin (const struct profile *whole, const struct selection *selection)
{
  const struct filter *filter = &selection->filter;
  struct profile *part = make_empty (whole, selection->metric);
  part->stretch = selection->stretch.to != 0
		      ? times_round (whole->times, selection->stretch)
		      : STRETCH_ALL;
  part->filter_text = filter->text;
  part->whole_weight = part->doubtful_weight = 0;
  AUTO_FREE unsigned char *traits = filter_traits (filter, whole);
  AUTO_FREE bool *is_counted
      = selection->without_idle && has_active_thread (whole, filter, traits)
	    ? xcalloc (whole->tasks.count, sizeof *is_counted)
	    : NULL;
  AUTO_FREE uint32_t *elided = elide_stacks (part, selection->elision);
  part->owns_stacks = elided != NULL;
  VECTOR_RESERVE (&part->totals, whole->totals.count);
  VECTOR_RESERVE (&part->arcs, whole->arcs.count);
  struct selector selector = { selection, part, is_counted, traits, elided };
  for (uint32_t stack = 0; stack < whole->stacks.count; stack++)
    for (uint32_t index = whole->stacks.items[stack].first_total;
	 index != PROFILE_NONE; index = whole->totals.items[index].next)
      {
	struct total total = whole->totals.items[index];
	total.origin = index;
	take_total (&selector, total);
      }
  if (select_is_timed (part) || filter->text != NULL)
    share_run (part, whole);
  if (select_is_timed (part))
    clip_run (part);
  if (part->is_flat && !is_in_order (part))
    qsort_r (part->totals.items, part->totals.count, sizeof (struct total),
	     compare_bins, part);
  VECTOR_FOREACH (arc, &whole->arcs)
    if (arc->metric == selection->metric
	&& filter_keeps (filter, arc->task, 0))
      VECTOR_PUSH (&part->arcs, *arc);
  return part;
}

const struct profile *
select_other (const struct profile *selected, uint32_t metric)
{
  struct profile *part = make_empty (selected, metric);
  VECTOR_FOREACH (total, &selected->others)
    if (total->metric == metric)
      VECTOR_PUSH (&part->totals, *total);
  return part;
}

struct series
select_moments (const struct profile *selected, const struct total *total)
{
  return series_cut (&selected->times->totals.items[total->origin],
		     selected->times->shift, selected->stretch);
}

struct series
select_gaps (const struct profile *selected, enum times_gap gap)
{
  return series_cut (&selected->times->gaps[gap], selected->times->shift,
		     selected->stretch);
}

uint64_t
select_length (const struct profile *selected)
{
  uint64_t end = MIN (selected->stretch.to, selected->times->length_ns);
  return end - MIN (end, selected->stretch.from);
}

char *
select_describe (const struct profile *selected)
{
  AUTO_FREE char *what = NULL;
  if (select_is_timed (selected))
    {
      uint64_t length_ns = selected->times->length_ns;
      what
	  = xasprintf (_ ("%.3f-%.3f s of %.3f s"),
		       clock_seconds (MIN (selected->stretch.from, length_ns)),
		       clock_seconds (MIN (selected->stretch.to, length_ns)),
		       clock_seconds (length_ns));
    }
  if (selected->filter_text != NULL)
    text_append (&what, ", ", xstrdup (selected->filter_text));
  if (what == NULL)
    return NULL;
  char *text = xasprintf (
      _ ("Selected: %s, with %.1f%% of all %s."), what,
      percent_of (selected->metric->weight, selected->whole_weight),
      selected->metric->name);
  double doubt
      = percent_of (selected->doubtful_weight, selected->whole_weight);
  if (doubt >= 0.05)
    text_append (&text, " ",
		 xasprintf (_ ("For %.1f%% of all that cannot be told, as "
			       "their stacks lack frames."),
			    doubt));
  return text;
}

void
select_end (const struct profile *selected)
{
  if (selected == NULL)
    return;
  if (selected->owns_stacks)
    free (selected->stacks.items);
  free (selected->metrics.items);
  free (selected->totals.items);
  free (selected->others.items);
  free (selected->arcs.items);
  free ((void *) selected);
}
