/* Which entries of a graph a report shows, in what order and by what names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/view.h"

#include "analysis/propagate.h"
#include "analysis/self.h"
#include "output/labels.h"
#include "output/symspec.h"
#include "profile/select.h"
#include "report/section.h"
#include "util/alloc.h"
#include "util/log.h"
#include "util/text.h"

static int
compare_keys (const void *first, const void *second)
{
  const struct view_key *a = first;
  const struct view_key *b = second;
  int order = COMPARE (b->weight, a->weight) ?: COMPARE (b->count, a->count);
  return order ?: COMPARE (a->order, b->order);
}

void
view_add_key (const struct view *view, struct view_keys *keys, uint32_t index,
	      uint32_t entry, double weight, uint64_t count)
{
  VECTOR_ADD (keys, weight, count, view->entries[entry].order, index);
}

void
view_sort (struct view_keys *keys)
{
  VECTOR_SORT (keys, compare_keys);
}

const char *
view_object (const struct view *view, uint32_t entry)
{
  const struct view_entry *shown = &view->entries[entry];
  return shown->object != NULL
		 && !view->graph.profile->functions.items[entry].is_nameless
		 && (profile_object_of (view->graph.profile, entry)->kind
			 != OBJECT_PYTHON
		     || strchr (shown->object, '/') != NULL)
	     ? shown->object
	     : NULL;
}

/* Return a name for OBJECT that sets it apart from its namesakes: with its build-id or, for Python's
   many __init__.py, with its folder.  */
static char *
longer_object_name (const struct object *object)
{
  const char *name = object_name (object);
  if (object->build_id != NULL)
    return xasprintf ("%s@%.6s", name, object->build_id);
  if (object->kind == OBJECT_PYTHON && name > object->path)
    for (name--; name > object->path && name[-1] != '/';)
      name--;
  return xstrdup (name);
}

/* Name the objects that have functions in the graph, if there are several.  */
static void
name_objects (struct view *view)
{
  const struct profile *profile = view->graph.profile;
  AUTO_FREE bool *is_used = xcalloc (profile->objects.count, sizeof *is_used);
  for (size_t i = 0; i < profile->functions.count; i++)
    is_used[profile->functions.items[i].object]
	|= view->graph.entries.items[i].is_active
	   || view->entries[i].has_column;

  AUTO (intern_clear) struct intern names = { 0 };
  AUTO (map_clear) struct map uses = { 0 };
  size_t count = 0;
  for (int round = 0; round < 2; round++)
    for (size_t i = 0; i < profile->objects.count; i++)
      {
	const struct object *object = &profile->objects.items[i];
	const char *base = object_name (object);
	if (!is_used[i] || !object_is_code (object))
	  continue;
	uint64_t key = intern_number (&names, base);
	if (round == 0)
	  {
	    ++*map_at (&uses, key);
	    count++;
	  }
	else if (count > 1)
	  {
	    AUTO_FREE char *name = map_get (&uses, key) > 1
				       ? longer_object_name (object)
				       : xstrdup (base);
	    view->objects[i] = text_escape (name);
	  }
      }
}

static int
compare_functions (const void *first, const void *second, void *context)
{
  const struct view *view = context;
  const struct function *functions = view->graph.profile->functions.items;
  const struct function *a = &functions[*(const uint32_t *) first];
  const struct function *b = &functions[*(const uint32_t *) second];
  if (a->name != b->name)
    return strcmp (a->name, b->name);
  if (a->object != b->object)
    {
      const char *a_object = view->objects[a->object];
      const char *b_object = view->objects[b->object];
      int order = a_object != NULL && b_object != NULL
		      ? strcmp (a_object, b_object)
		      : COMPARE (a_object != NULL, b_object != NULL);
      return order ?: COMPARE (a->object, b->object);
    }
  return a->linkage_name != b->linkage_name
	     ? strcmp (a->linkage_name, b->linkage_name)
	     : COMPARE (a->scope, b->scope);
}

static bool
are_namesakes (const struct function *a, const struct function *b)
{
  return a->name == b->name && a->object == b->object;
}

static void
name_entries (struct view *view)
{
  const struct graph *graph = &view->graph;
  const struct function *functions = graph->profile->functions.items;
  AUTO_FREE uint32_t *order = xcalloc (graph->entries.count, sizeof *order);
  uint32_t count = 0;
  for (uint32_t i = 0; i < graph->entries.count; i++)
    {
      const struct graph_entry *entry = &graph->entries.items[i];
      if (graph_is_cycle (graph, i))
	view->entries[i]
	    = (struct view_entry){ .name
				   = xasprintf ("<cycle %" PRIu32 ">",
						graph_cycle_number (graph, i)),
				   .order = i };
      else if (entry->is_active || entry->is_real || entry->own != 0
	       || view->entries[i].has_column)
	order[count++] = i;
    }
  qsort_r (order, count, sizeof *order, compare_functions, view);

  for (uint32_t i = 0; i < count; i++)
    {
      const struct function *function = &functions[order[i]];
      AUTO_FREE char *longer
	  = (i != 0 && are_namesakes (function, &functions[order[i - 1]]))
		    || (i + 1 < count
			&& are_namesakes (function, &functions[order[i + 1]]))
		? labels_longer_name (graph->profile, function)
		: NULL;
      view->entries[order[i]] = (struct view_entry){
	.name = text_escape (longer ?: function->name),
	.object = view->objects[function->object],
	.order = i,
	.has_column = view->entries[order[i]].has_column
      };
    }
}

static bool
choose (struct view *view, struct failure *why)
{
  const struct graph *graph = &view->graph;
  struct output_options without_only = *view->options;
  without_only.only.count = 0;
  AUTO_FREE bool *chosen = symspec_select (graph->profile, view->options, why);
  if (chosen == NULL)
    return false;
  AUTO_FREE bool *kept
      = view->options->only.count != 0
	    ? symspec_select (graph->profile, &without_only, NULL)
	    : NULL;

  bool has_inlined = false;
  bool has_shown = false;
  for (uint32_t i = 0; i < graph->profile->functions.count; i++)
    {
      const struct graph_entry *entry = &graph->entries.items[i];
      struct view_entry *shown = &view->entries[i];
      shown->is_excluded = kept != NULL ? !kept[i] : !chosen[i];
      shown->is_chosen = chosen[i] && shown->name != NULL
			 && (entry->is_active || entry->own != 0
			     || shown->has_column || view->options->unused);
      if (entry->cycle != PROFILE_NONE)
	view->entries[entry->cycle].is_chosen |= shown->is_chosen;
      has_inlined |= chosen[i] && !entry->is_real;
      has_shown |= shown->is_chosen;
    }
  if (why != NULL && has_inlined && !has_shown && !view->options->inlines)
    log_warning (_ ("--only matches inlined functions alone; add "
		    "--inlines to see them"));
  return true;
}

/* Of equal totals, callers should come first, and a cycle before its members.  */
static void
number_entries (struct view *view)
{
  const struct graph *graph = &view->graph;
  for (uint32_t i = 0; i < graph->entries.count; i++)
    {
      const struct graph_entry *entry = &graph->entries.items[i];
      bool is_listed
	  = view->entries[i].is_chosen
	    && (entry->is_active
		|| (view->options->unused
		    && (entry->first_to_callee != PROFILE_NONE
			|| entry->first_from_caller != PROFILE_NONE)));
      if (is_listed && graph_total (graph, i) < view->least)
	view->small_count++;
      else if (is_listed)
	view_add_key (view, &view->numbered, i, i, graph_total (graph, i),
		      graph->kind == GRAPH_STACKS ? UINT32_MAX - entry->depth
		      : graph_is_cycle (graph, i) ? UINT64_MAX
		      : entry->first_from_caller == PROFILE_NONE
			  ? UINT64_MAX - 1
			  : (uint64_t) entry->children + entry->count);
    }
  view_sort (&view->numbered);
  for (uint32_t i = 0; i < view->numbered.count; i++)
    view->entries[view->numbered.items[i].index].number = i + 1;
}

static void
add_columns (struct view *view, const struct profile *profile)
{
  for (uint32_t i = 0;
       profile->metrics.count > 1 && i < profile->metrics.count; i++)
    {
      const struct profile *other
	  = i != select_metric (profile) ? select_other (profile, i) : NULL;
      struct figure *self = self_figures (
	  other ?: profile,
	  view->options->inlines ? SELF_BY_INLINED : SELF_BY_FUNCTION);
      select_end (other);
      VECTOR_ADD (&view->columns, &profile->metrics.items[i], self);
      for (size_t j = 0; j < profile->functions.count; j++)
	view->entries[j].has_column |= self[j].weight != 0;
    }
}

bool
view_begin (struct view *view, const struct profile *profile,
	    const struct output_options *options, struct failure *why)
{
  *view = (struct view){ .options = options,
			 .least = section_threshold (profile->metric->weight,
						     MAX (options->min, 0)) };
  if (options->unused || options->static_call_graph)
    {
      code_begin (&view->code, profile, options, why != NULL);
      profile = view->code.profile;
    }
  graph_begin (&view->graph, profile, options->inlines);
  if (view->graph.kind != GRAPH_STACKS)
    propagate (&view->graph);
  VECTOR_FOREACH (call, &view->code.calls)
    graph_add_static (&view->graph,
		      profile_real_function (profile, call->from),
		      profile_real_function (profile, call->to));

  view->entries = xcalloc (view->graph.entries.count, sizeof *view->entries);
  view->objects = xcalloc (profile->objects.count, sizeof *view->objects);
  add_columns (view, profile);
  name_objects (view);
  name_entries (view);
  if (!choose (view, why))
    return false;
  number_entries (view);
  return true;
}

void
view_end (struct view *view)
{
  for (size_t i = 0; i < view->graph.entries.count; i++)
    free (view->entries[i].name);
  for (size_t i = 0; i < view->graph.profile->objects.count; i++)
    free (view->objects[i]);
  VECTOR_FOREACH (column, &view->columns)
    free (column->self);
  free (view->columns.items);
  free (view->entries);
  free (view->objects);
  free (view->numbered.items);
  graph_end (&view->graph);
  code_end (&view->code);
}
