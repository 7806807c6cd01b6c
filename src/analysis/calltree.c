/* The stacks of a profile as one tree, and the totals of its functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/calltree.h"

#include "util/alloc.h"

/* A function or a task, to be sorted.  */
struct label
{
  const char *name;
  enum
  {
    LABEL_USER,
    LABEL_KERNEL,
    LABEL_TASK
  } kind;
  uint32_t index;
  /* Of a task, if the roots are ranks.  */
  int32_t rank;
};

/* A node before it has its place.  Parents come before their children.  */
struct sketch
{
  uint32_t label;
  uint32_t parent;
  /* The place of its label among all.  */
  uint32_t order;
  /* Its first child, and later the next node of its ORDER; or zero.  */
  uint32_t link;
  /* The nodes of its subtree, and how many of those have no place yet.  */
  uint32_t size;
  uint32_t room;
  /* How far it lies after its parent, and in the end its index in the tree.  */
  uint32_t place;
};

struct builder
{
  const struct profile *profile;
  struct calltree_options options;
  /* For each function and then each task; equal for those that are one.  */
  uint32_t *orders;
  VECTOR (struct sketch) nodes;
  struct map later_children;
};

/* Functions of one name are ordered by what a saved profile keeps of them, so
   that it gives the tree of the live run.  */
static int
compare_labels (const void *first, const void *second, void *context)
{
  const struct profile *profile = context;
  const struct label *a = first;
  const struct label *b = second;
  if (a->name != b->name)
    return strcmp (a->name, b->name);
  if (a->kind != b->kind || a->kind == LABEL_TASK)
    return COMPARE (a->kind, b->kind) ?: COMPARE (a->rank, b->rank);

  const struct function *f = &profile->functions.items[a->index];
  const struct function *g = &profile->functions.items[b->index];
  const struct object *objects = profile->objects.items;
  int order = strcmp (objects[f->object].path, objects[g->object].path);
  order = order ?: strcmp (f->linkage_name, g->linkage_name);
  order = order ?: COMPARE (f->scope, g->scope);
  return order ?: COMPARE (f->object, g->object);
}

static struct label
task_label (const struct task *task, enum calltree_roots roots)
{
  const char *name = roots == CALLTREE_THREAD_NAMES ? task->thread_name
						    : task->process_name;
  bool by_rank = roots == CALLTREE_RANKS;
  return (struct label){ by_rank || name == NULL ? "" : name, LABEL_TASK,
			 .rank = by_rank ? task->rank : RANK_NONE };
}

static uint32_t *
order_labels (const struct profile *profile, struct calltree_options options)
{
  size_t functions = profile->functions.count;
  size_t count = functions + profile->tasks.count;
  AUTO_FREE struct label *labels = xcalloc (count, sizeof *labels);
  for (uint32_t i = 0; i < count; i++)
    {
      if (i >= functions)
	labels[i]
	    = task_label (&profile->tasks.items[i - functions], options.roots);
      else
	labels[i]
	    = (struct label){ profile->functions.items[i].name,
			      .kind = profile_object_of (profile, i)->kind
					      == OBJECT_KERNEL
					  ? LABEL_KERNEL
					  : LABEL_USER };
      labels[i].index = i;
    }
  qsort_r (labels, count, sizeof *labels, compare_labels, (void *) profile);

  uint32_t *orders = xcalloc (count, sizeof *orders);
  uint32_t order = 0;
  for (size_t i = 0; i < count; i++)
    {
      order += i == 0 || labels[i].name != labels[i - 1].name
	       || labels[i].kind != labels[i - 1].kind
	       || labels[i].rank != labels[i - 1].rank
	       || (labels[i].kind != LABEL_TASK && !options.by_name);
      orders[labels[i].index] = order;
    }
  return orders;
}

static uint32_t
add_node (struct builder *builder, uint32_t parent, uint32_t label,
	  uint32_t order)
{
  VECTOR_ADD (&builder->nodes, label, parent, order, .size = 1);
  return (uint32_t) builder->nodes.count - 1;
}

/* Return the child of PARENT with ORDER, adding it for LABEL if it is new.  */
static uint32_t
descend (struct builder *builder, uint32_t parent, uint32_t label,
	 uint32_t order)
{
  struct sketch *nodes = builder->nodes.items;
  uint32_t next = (uint32_t) builder->nodes.count;
  if (nodes[parent].link == 0)
    {
      nodes[parent].link = next;
      return add_node (builder, parent, label, order);
    }
  if (nodes[nodes[parent].link].order == order)
    return nodes[parent].link;
  uint32_t child
      = map_intern (&builder->later_children, map_pair (parent, order), next);
  return child != next ? child : add_node (builder, parent, label, order);
}

/* Return the node of STACK, which TASK has, given that of its PARENT.  */
static uint32_t
add_stack (struct builder *builder, uint32_t stack, uint32_t task,
	   uint32_t parent)
{
  const struct profile *profile = builder->profile;
  uint32_t location = profile->stacks.items[stack].location;
  if (builder->options.by_location)
    return add_node (builder, parent,
		     location != PROFILE_NONE ? location : task, 0);
  if (location == PROFILE_NONE)
    return descend (builder, parent, task,
		    builder->orders[profile->functions.count + task]);

  const struct location *at = &profile->locations.items[location];
  for (uint32_t i = at->frame_count; i > 0;
       i = builder->options.inlines ? i - 1 : 0)
    {
      uint32_t function = profile_frames (profile, at)[i - 1].function;
      parent = descend (builder, parent, function, builder->orders[function]);
    }
  return parent;
}

/* Add the stacks that have totals, and return an array with the node of
   each.  */
static uint32_t *
add_stacks (struct builder *builder)
{
  const struct profile *profile = builder->profile;
  const struct stack_node *stacks = profile->stacks.items;

  /* Until a stack has its node, this holds its task if it is in use.  */
  uint32_t *nodes = xmalloc (profile->stacks.count * sizeof *nodes);
  for (size_t i = 0; i < profile->stacks.count; i++)
    nodes[i] = PROFILE_NONE;
  VECTOR_FOREACH (total, &profile->totals)
    for (uint32_t at = total->stack;
	 at != PROFILE_NONE && nodes[at] == PROFILE_NONE;
	 at = stacks[at].parent)
      nodes[at] = total->task;

  for (uint32_t i = 0; i < profile->stacks.count; i++)
    if (nodes[i] != PROFILE_NONE)
      nodes[i] = add_stack (
	  builder, i, nodes[i],
	  stacks[i].parent != PROFILE_NONE ? nodes[stacks[i].parent] : 0);
  return nodes;
}

/* Give each node its place in a preorder that has children by rising ORDER.  */
static void
place_nodes (struct builder *builder)
{
  struct sketch *nodes = builder->nodes.items;
  size_t order_count
      = builder->profile->functions.count + builder->profile->tasks.count + 1;
  AUTO_FREE uint32_t *with_order = xcalloc (order_count, sizeof *with_order);
  for (size_t i = builder->nodes.count; --i > 0;)
    nodes[nodes[i].parent].room = nodes[nodes[i].parent].size += nodes[i].size;
  for (uint32_t i = 1; i < builder->nodes.count; i++)
    {
      nodes[i].link = with_order[nodes[i].order];
      with_order[nodes[i].order] = i;
    }

  /* A subtree is filled from its end.  */
  for (size_t order = order_count; order-- > 0;)
    for (uint32_t i = with_order[order]; i != 0; i = nodes[i].link)
      nodes[i].place = nodes[nodes[i].parent].room -= nodes[i].size;
  for (size_t i = 1; i < builder->nodes.count; i++)
    nodes[i].place += nodes[nodes[i].parent].place;
}

struct calltree
calltree_make (const struct profile *profile, struct calltree_options options)
{
  struct builder builder
      = { profile, options,
	  .orders
	  = options.by_location ? NULL : order_labels (profile, options) };
  add_node (&builder, 0, PROFILE_NONE, 0);
  AUTO_FREE uint32_t *of_stack = add_stacks (&builder);
  map_clear (&builder.later_children);
  place_nodes (&builder);

  const struct sketch *sketches = builder.nodes.items;
  uint32_t count = (uint32_t) builder.nodes.count;
  struct call_node *nodes = xcalloc (count, sizeof *nodes);
  for (size_t i = 0; i < count; i++)
    {
      uint32_t parent = sketches[sketches[i].parent].place;
      nodes[sketches[i].place]
	  = (struct call_node){ sketches[i].label, parent,
				i != 0 ? nodes[parent].depth + 1 : 0,
				.end = sketches[i].place + sketches[i].size };
    }
  VECTOR_FOREACH (total, &profile->totals)
    {
      uint32_t leaf = sketches[of_stack[total->stack]].place;
      figure_add (&nodes[leaf].self, total->figure);
      if (options.leaves != NULL)
	options.leaves[total - profile->totals.items] = leaf;
    }
  for (size_t i = count; --i > 0;)
    {
      figure_add (&nodes[i].total, nodes[i].self);
      figure_add (&nodes[nodes[i].parent].total, nodes[i].total);
    }

  free (builder.orders);
  free (builder.nodes.items);
  return (struct calltree){ nodes, count, profile, options };
}

const char *
calltree_name (const struct calltree *tree, const struct call_node *node)
{
  return node->depth > CALLTREE_ROOT_DEPTH
	     ? tree->profile->functions.items[node->label].name
	     : task_label (&tree->profile->tasks.items[node->label],
			   tree->options.roots)
		   .name;
}

void
calltree_sum (const struct calltree *tree, uint32_t top,
	      const uint32_t *groups, struct calltree_sum *sums)
{
  for (uint32_t i = top + 1; i < tree->nodes[top].end; i++)
    {
      const struct call_node *node = &tree->nodes[i];
      if (node->depth == CALLTREE_ROOT_DEPTH)
	continue;
      struct calltree_sum *sum
	  = &sums[groups != NULL ? groups[node->label] : node->label];
      sum->self += node->self.weight;
      if (calltree_counts (&sum->counted_until, i, node->end))
	sum->total += node->total.weight;
    }
}
