/* Call trees for people to read: without recursion or start-up, the heaviest branch first.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/outline.h"

#include "analysis/favourites.h"
#include "analysis/startup.h"

/* How many stacks ahead of its turn a parent is fetched from memory.  */
#define AHEAD ((size_t) 16)

struct builder
{
  struct outline *outline;
  const struct outline_source *source;
  /* From a node and a label to the node where that call counts, which may be an ancestor.  Most nodes
     have one child, which is their FIRST_CHILD meanwhile and is not here.  */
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
  struct outline *outline = builder->outline;
  uint32_t first = outline->nodes.items[parent].first_child;
  if (first != PROFILE_NONE && outline->nodes.items[first].label == label)
    return first;
  uint32_t child
      = first != PROFILE_NONE
	    ? map_get_index (&builder->calls, map_pair (parent, label))
	    : PROFILE_NONE;
  if (child != PROFILE_NONE)
    return child;
  child = parent != 0 ? add_call (builder, parent, label)
		      : outline_add (outline, 0, label);
  outline->nodes.items[child].is_process |= parent == 0;
  if (first == PROFILE_NONE)
    outline->nodes.items[parent].first_child = child;
  else
    map_put_index (&builder->calls, map_pair (parent, label), child);
  return child;
}

/* What is known of one of a profile's stacks.  */
struct stack
{
  uint64_t self;
  uint64_t total;
  /* Its task, and later its node.  */
  uint32_t index;
  bool calls_entry;
};

/* Return the stacks of PROFILE, whose functions have ROLES.  The caller frees them.  */
static struct stack *
weigh_stacks (const struct profile *profile, const unsigned char *roles)
{
  struct stack *stacks = xcalloc (profile->stacks.count, sizeof *stacks);
  VECTOR_FOREACH (total, &profile->totals)
    {
      stacks[total->stack].self += total->figure.weight;
      stacks[total->stack].index = total->task;
    }
  for (size_t i = profile->stacks.count; i-- > 0;)
    {
      const struct stack_node *node = &profile->stacks.items[i];
      stacks[i].total += stacks[i].self;
      if (node->parent == PROFILE_NONE || stacks[i].total == 0)
	continue;
      struct stack *parent = &stacks[node->parent];
      parent->total += stacks[i].total;
      parent->index = stacks[i].index;
      parent->calls_entry
	  |= roles[profile_real_function (profile, node->location)]
	     == STARTUP_ENTRY;
    }
  return stacks;
}

/* Return the node below which the callees of STACK go, given that of its PARENT and its last
   location, AT.  */
static uint32_t
add_stack (struct builder *builder, int side, const unsigned char *roles,
	   const struct stack *stack, uint32_t parent,
	   const struct location *at)
{
  const struct outline_source *source = builder->source;
  struct outline *outline = builder->outline;
  const struct source_frame *frames
      = profile_frames (source->profiles[side], at);
  uint32_t last = source->inlines ? 0 : at->frame_count - 1;
  for (uint32_t i = at->frame_count; i-- > last;)
    {
      /* Start-up has a node only for the stacks that end in it.  */
      uint32_t function = source->numbers[side][frames[i].function];
      uint64_t self = i == last ? stack->self : 0;
      bool is_skipped = outline->nodes.items[parent].is_process
			&& source->traits[function] == 0
			&& (stack->calls_entry
			    || roles[frames[i].function] != STARTUP_NONE);
      uint32_t place = is_skipped && self == 0
			   ? parent
			   : descend (builder, parent, function);
      if (place <= parent && !is_skipped)
	favourites_add (&builder->returns, place,
			outline->nodes.items[parent].label, stack->total);
      outline->nodes.items[place].self[side] += self;
      parent = is_skipped ? parent : place;
    }
  return parent;
}

/* Ask for what the stacks of PROFILE will read that come a little after the first DONE, which
   have their nodes.  */
static inline void
prefetch_parents (const struct builder *builder, int side,
		  const struct stack *stacks, size_t done)
{
  const struct profile *profile = builder->source->profiles[side];
  const struct stack_node *next = &profile->stacks.items[done];
  if (profile->stacks.count - done <= 2 * AHEAD)
    return;
  if (next[2 * AHEAD].parent < done)
    prefetch (&stacks[next[2 * AHEAD].parent].index);
  next += AHEAD;
  if (next->parent >= done || stacks[done + AHEAD].total == 0)
    return;
  uint32_t parent = stacks[next->parent].index;
  uint32_t function = profile_real_function (profile, next->location);
  prefetch (&builder->outline->nodes.items[parent].label);
  map_prefetch (&builder->calls,
		map_pair (parent, builder->source->numbers[side][function]));
}

static void
add_side (struct builder *builder, int side)
{
  const struct profile *profile = builder->source->profiles[side];
  AUTO_FREE unsigned char *roles = xmalloc (profile->functions.count);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    roles[i] = (unsigned char) startup_role (profile, i);
  AUTO_FREE struct stack *stacks = weigh_stacks (profile, roles);
  VECTOR_RESERVE (&builder->outline->nodes,
		  builder->outline->nodes.count + profile->stacks.count);
  map_reserve (&builder->calls, profile->totals.count);
  for (size_t i = 0; i < profile->stacks.count; i++)
    {
      const struct stack_node *node = &profile->stacks.items[i];
      prefetch_parents (builder, side, stacks, i);
      if (stacks[i].total == 0)
	continue;
      stacks[i].index
	  = node->parent != PROFILE_NONE
		? add_stack (builder, side, roles, &stacks[i],
			     stacks[node->parent].index,
			     &profile->locations.items[node->location])
		: descend (
		    builder, 0,
		    intern_number (
			&builder->outline->processes,
			profile->tasks.items[stacks[i].index].process_name
			    ?: ""));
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

static int
compare_nodes (const void *first, const void *second, void *context)
{
  const struct outline *outline = context;
  const struct outline_node *a
      = &outline->nodes.items[*(const uint32_t *) first];
  const struct outline_node *b
      = &outline->nodes.items[*(const uint32_t *) second];
  const struct intern_entry *names = outline->processes.entries.items;
  int order = COMPARE (a->is_hidden, b->is_hidden)
		  ?: COMPARE (difference_size (b->total),
			      difference_size (a->total));
  order = order ?: COMPARE (a->is_process, b->is_process);
  return order
	     ?: a->is_process
		? strcmp (names[a->label].bytes, names[b->label].bytes)
		: COMPARE (a->label, b->label);
}

void
outline_order (struct outline *outline, uint64_t least)
{
  struct outline_node *nodes = outline->nodes.items;
  AUTO_FREE VECTOR (uint32_t) order = { 0 };
  for (uint32_t i = 1; i < outline->nodes.count; i++)
    {
      struct outline_node *parent = &nodes[nodes[i].parent];
      if (difference_size (nodes[i].total) == 0)
	continue;
      parent->child_count++;
      if (difference_size (nodes[i].total) >= least)
	VECTOR_PUSH (&order, i);
      else if (parent->first_child == PROFILE_NONE
	       || compare_nodes (&i, &parent->first_child, outline) < 0)
	parent->first_child = i;
    }
  if (order.count > 1)
    qsort_r (order.items, order.count, sizeof *order.items, compare_nodes,
	     outline);
  for (size_t i = order.count; i-- > 0;)
    {
      struct outline_node *node = &nodes[order.items[i]];
      node->next = nodes[node->parent].first_child;
      nodes[node->parent].first_child = order.items[i];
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
      nodes[i].first_child = PROFILE_NONE;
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
  outline_order (outline, source->least);
}

void
outline_end (struct outline *outline)
{
  free (outline->nodes.items);
  intern_clear (&outline->processes);
}
