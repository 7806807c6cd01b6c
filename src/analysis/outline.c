/* Call trees for people to read: without recursion or start-up, the heaviest branch first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/outline.h"

#include "analysis/calltree.h"
#include "analysis/favourites.h"
#include "analysis/startup.h"
#include "util/sort.h"

struct builder
{
  struct outline *outline;
  const struct outline_source *source;
  /* From a node and a label to the node where that call counts, which may be an ancestor.  */
  struct map calls;
  /* For each node, the function that calls it again.  */
  struct favourites returns;
};

uint32_t
outline_add (struct outline *outline, uint32_t parent, uint32_t label)
{
  VECTOR_ADD (&outline->nodes, .label = label, .parent = parent,
	      .first_child = PROFILE_NONE, .next = PROFILE_NONE,
	      .recurs_from = PROFILE_NONE);
  return (uint32_t) outline->nodes.count - 1;
}

/* Return the node for the first call of FUNCTION from PARENT.  */
static uint32_t
add_call (struct builder *builder, uint32_t parent, uint32_t function)
{
  if (!builder->source->folds_recursion)
    return outline_add (builder->outline, parent, function);
  const struct outline_node *nodes = builder->outline->nodes.items;
  bool is_barred = false;
  uint32_t at = parent;
  for (; !nodes[at].is_process && nodes[at].label != function;
       at = nodes[at].parent)
    is_barred |= nodes[at].is_barrier;
  bool is_new = nodes[at].is_process;
  if (!is_new && !is_barred && (at == parent || nodes[at].is_repeat))
    return at;
  uint32_t index = outline_add (builder->outline, parent, function);
  struct outline_node *child = &builder->outline->nodes.items[index];
  child->is_repeat = !is_new;
  child->is_barrier
      = is_new && (builder->source->traits[function] & OUTLINE_PINNED) != 0;
  return index;
}

static uint32_t
descend (struct builder *builder, uint32_t parent, uint32_t label)
{
  uint32_t child = map_get_index (&builder->calls, map_pair (parent, label));
  if (child != PROFILE_NONE)
    return child;
  child = parent != 0 ? add_call (builder, parent, label)
		      : outline_add (builder->outline, 0, label);
  builder->outline->nodes.items[child].is_process |= parent == 0;
  map_put_index (&builder->calls, map_pair (parent, label), child);
  return child;
}

static void
add_side (struct builder *builder, int side)
{
  const struct outline_source *source = builder->source;
  struct outline *outline = builder->outline;
  const struct profile *profile = source->profiles[side];
  AUTO_FREE struct calltree tree = calltree_make (
      profile, (struct calltree_options){ .inlines = source->inlines });
  AUTO_FREE uint32_t *places = xcalloc (tree.count, sizeof *places);
  for (uint32_t i = 1; i < tree.count; i++)
    {
      const struct call_node *node = &tree.nodes[i];
      uint32_t parent = places[node->parent];
      if (node->depth == CALLTREE_ROOT_DEPTH)
	{
	  places[i] = descend (builder, 0,
			       intern_number (&outline->processes,
					      calltree_name (&tree, node)));
	  continue;
	}

      /* Start-up has a node only for the stacks that end in it.  */
      uint32_t function = source->numbers[side][node->label];
      bool is_skipped = outline->nodes.items[parent].is_process
			&& source->traits[function] == 0
			&& startup_has (&tree, node);
      uint32_t place = is_skipped && node->self.weight == 0
			   ? parent
			   : descend (builder, parent, function);
      if (place <= parent && !is_skipped)
	favourites_add (&builder->returns, place,
			outline->nodes.items[parent].label,
			node->total.weight);
      outline->nodes.items[place].self[side] += node->self.weight;
      places[i] = is_skipped ? parent : place;
    }
}

static void
hide (struct outline *outline, const struct outline_source *source)
{
  struct outline_node *nodes = outline->nodes.items;
  size_t count = outline->nodes.count;
  AUTO_FREE bool *is_wanted = xcalloc (count, sizeof *is_wanted);
  for (size_t i = 1; i < count; i++)
    {
      unsigned traits
	  = nodes[i].is_process ? 0 : source->traits[nodes[i].label];
      is_wanted[i]
	  = is_wanted[nodes[i].parent] || (traits & OUTLINE_WANTED) != 0;
      nodes[i].is_hidden = (traits & OUTLINE_UNWANTED) != 0;
    }
  for (size_t i = count; source->has_wanted && --i > 0;)
    {
      is_wanted[nodes[i].parent] |= is_wanted[i];
      nodes[i].is_hidden |= !is_wanted[i];
    }
}

void
outline_order (struct outline *outline)
{
  struct outline_node *nodes = outline->nodes.items;
  size_t count = outline->nodes.count - 1;
  AUTO_FREE struct sort_pair *order = xcalloc (count, sizeof *order);
  for (size_t i = 0; i < count; i++)
    order[i]
	= (struct sort_pair){ nodes[count - i].is_hidden
				  ? 0
				  : difference_size (nodes[count - i].total),
			      count - i };
  sort_by_key (order, count, sizeof *order);
  for (size_t i = 0; i < count; i++)
    {
      struct outline_node *node = &nodes[order[i].index];
      if (difference_size (node->total) == 0)
	continue;
      node->next = nodes[node->parent].first_child;
      nodes[node->parent].first_child = (uint32_t) order[i].index;
      nodes[node->parent].child_count++;
    }
}

void
outline_begin (struct outline *outline, const struct outline_source *source)
{
  *outline = (struct outline){ 0 };
  struct builder builder = { outline, .source = source };
  outline_add (outline, 0, PROFILE_NONE);
  add_side (&builder, AFTER);
  if (source->profiles[BEFORE] != NULL)
    add_side (&builder, BEFORE);
  map_clear (&builder.calls);

  struct outline_node *nodes = outline->nodes.items;
  for (uint32_t i = 0; i < outline->nodes.count; i++)
    {
      struct favourite back = favourites_of (&builder.returns, i);
      nodes[i].recurs_from = back.weight == 0 && nodes[i].is_repeat
				 ? nodes[i].label
				 : back.thing;
    }
  favourites_clear (&builder.returns);
  for (size_t i = outline->nodes.count; --i > 0;)
    for (int side = BEFORE; side <= AFTER; side++)
      nodes[nodes[i].parent].total[side] += nodes[i].total[side]
	  += nodes[i].self[side];
  if (!source->folds_recursion)
    return;
  hide (outline, source);
  outline_order (outline);
}

void
outline_end (struct outline *outline)
{
  free (outline->nodes.items);
  intern_clear (&outline->processes);
}
