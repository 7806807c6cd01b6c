/* The stacks of a profile as one tree, and the totals of its functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/calltree.h"

#include "util/alloc.h"
#include "util/sort.h"

/* A parent may lie anywhere before its child.  So each pass over the nodes asks for what it will
   read so many steps later, and twice as early for what tells where that is.  */
#define AHEAD ((size_t) 16)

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
  /* The nodes of its subtree.  */
  uint32_t size;
  union
  {
    /* While the tree grows: its first child, or zero, and the order of that.  */
    struct
    {
      uint32_t first_child;
      uint32_t first_order;
    };
    /* Then: how many of its subtree have no place yet; and how far it lies after its parent,
       and in the end its index in the tree.  */
    struct
    {
      uint32_t room;
      uint32_t place;
    };
  };
};

/* The real function of a location.  */
struct step
{
  uint32_t function;
  uint32_t order;
};

struct builder
{
  const struct profile *profile;
  struct calltree_options options;
  /* For each function and then each task; equal for those that are one.  */
  uint32_t *orders;
  struct step *steps;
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

static struct step *
list_steps (const struct profile *profile, const uint32_t *orders)
{
  struct step *steps = xcalloc (profile->locations.count, sizeof *steps);
  for (uint32_t i = 0; i < profile->locations.count; i++)
    if (profile->locations.items[i].frame_count != 0)
      {
	uint32_t function = profile_real_function (profile, i);
	steps[i] = (struct step){ function, orders[function] };
      }
  return steps;
}

static inline uint32_t
add_node (struct builder *builder, uint32_t parent, uint32_t label,
	  uint32_t order)
{
  VECTOR_ADD (&builder->nodes, label, parent, order, .size = 1);
  return (uint32_t) builder->nodes.count - 1;
}

/* Return the child of PARENT with ORDER, adding it for LABEL if it is new.  */
static inline uint32_t
descend (struct builder *builder, uint32_t parent, uint32_t label,
	 uint32_t order)
{
  struct sketch *node = &builder->nodes.items[parent];
  uint32_t next = (uint32_t) builder->nodes.count;
  if (node->first_child == 0)
    {
      node->first_child = next;
      node->first_order = order;
    }
  uint32_t child = node->first_order == order
		       ? node->first_child
		       : map_intern (&builder->later_children,
				     map_pair (parent, order), next);
  return child != next ? child : add_node (builder, parent, label, order);
}

/* Return the node of STACK, which TASK has, given that of its PARENT.  */
static inline uint32_t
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

  struct step step = builder->steps[location];
  parent = descend (builder, parent, step.function, step.order);
  const struct location *at = &profile->locations.items[location];
  for (uint32_t i = builder->options.inlines ? at->frame_count : 0; i > 1; i--)
    {
      uint32_t function = profile_frames (profile, at)[i - 2].function;
      parent = descend (builder, parent, function, builder->orders[function]);
    }
  return parent;
}

/* Return for each stack of PROFILE its task if it is in use, or else PROFILE_NONE.  */
static uint32_t *
find_tasks (const struct profile *profile)
{
  const struct stack_node *stacks = profile->stacks.items;
  size_t size = profile->stacks.count * sizeof (uint32_t);
  uint32_t *tasks = memset (alloc_populate (xmalloc (size), size), 0xff, size);
  VECTOR_FOREACH (total, &profile->totals)
    tasks[total->stack] = total->task;
  for (size_t i = profile->stacks.count; i-- > 0;)
    {
      if (i >= AHEAD && stacks[i - AHEAD].parent != PROFILE_NONE)
	prefetch (&tasks[stacks[i - AHEAD].parent]);
      if (tasks[i] != PROFILE_NONE && stacks[i].parent != PROFILE_NONE)
	tasks[stacks[i].parent] = tasks[i];
    }
  return tasks;
}

/* NODES has those of the stacks before DONE.  */
static inline void
prefetch_parents (const struct builder *builder, const uint32_t *nodes,
		  uint32_t done)
{
  const struct stack_node *next = &builder->profile->stacks.items[done];
  if (builder->profile->stacks.count - done <= 2 * AHEAD)
    return;
  if (next[2 * AHEAD].parent < done)
    prefetch (&nodes[next[2 * AHEAD].parent]);
  next += AHEAD;
  if (builder->steps == NULL || next->parent >= done
      || nodes[next->parent] == PROFILE_NONE)
    return;
  prefetch (&builder->nodes.items[nodes[next->parent]]);
  map_prefetch (
      &builder->later_children,
      map_pair (nodes[next->parent], builder->steps[next->location].order));
}

/* Add the stacks that have totals, and return an array with the node of
   each.  */
static uint32_t *
add_stacks (struct builder *builder)
{
  const struct profile *profile = builder->profile;
  const struct stack_node *stacks = profile->stacks.items;
  uint32_t *nodes = find_tasks (profile);
  for (uint32_t i = 0; i < profile->stacks.count; i++)
    {
      prefetch_parents (builder, nodes, i);
      if (nodes[i] != PROFILE_NONE)
	nodes[i] = add_stack (
	    builder, i, nodes[i],
	    stacks[i].parent != PROFILE_NONE ? nodes[stacks[i].parent] : 0);
    }
  return nodes;
}

/* Give each node its size, and its distance from its parent in a preorder that has children by
   rising ORDER.  */
static void
place_nodes (struct builder *builder)
{
  struct sketch *nodes = builder->nodes.items;
  for (size_t i = builder->nodes.count; --i > 0;)
    {
      prefetch (&nodes[nodes[i - MIN (i, AHEAD)].parent]);
      nodes[nodes[i].parent].size += nodes[i].size;
    }

  AUTO_FREE VECTOR (struct sort_pair) siblings = { 0 };
  for (size_t i = 0; i < builder->nodes.count; i++)
    {
      /* Most are the one child of the node before.  */
      nodes[i].room = nodes[i].size;
      nodes[i].place = i != 0;
      if (i != 0
	  && (nodes[i].parent != i - 1
	      || nodes[i - 1].size != nodes[i].size + 1))
	VECTOR_ADD (&siblings, nodes[i].order,
		    map_pair (nodes[i].parent, (uint32_t) i));
    }
  SORT_VECTOR (&siblings);

  /* A subtree is filled from its end.  */
  for (size_t i = siblings.count; i-- > 0;)
    {
      uint64_t later = siblings.items[i - MIN (i, AHEAD)].index;
      prefetch (&nodes[later >> 32]);
      prefetch (&nodes[(uint32_t) later]);
      struct sketch *node = &nodes[(uint32_t) siblings.items[i].index];
      node->place = nodes[node->parent].room -= node->size;
    }
}

/* Return the nodes of the tree, without figures.  */
static struct call_node *
lay_out (struct builder *builder)
{
  struct sketch *sketches = builder->nodes.items;
  size_t count = builder->nodes.count;
  struct call_node *nodes = alloc_populate (xmalloc (count * sizeof *nodes),
					    count * sizeof *nodes);
  for (size_t i = 0; i < count + AHEAD; i++)
    {
      prefetch (&sketches[sketches[MIN (i + AHEAD, count - 1)].parent]);
      if (i < count)
	{
	  sketches[i].parent = sketches[sketches[i].parent].place;
	  sketches[i].place += sketches[i].parent;
	  prefetch (&nodes[sketches[i].place]);
	}
      if (i < AHEAD)
	continue;
      const struct sketch *sketch = &sketches[i - AHEAD];
      nodes[sketch->place]
	  = (struct call_node){ sketch->label, sketch->parent,
				.end = sketch->place + sketch->size };
    }
  return nodes;
}

struct calltree
calltree_make (const struct profile *profile, struct calltree_options options)
{
  struct builder builder = { profile, .options = options };
  if (!options.by_location)
    {
      builder.orders = order_labels (profile, options);
      builder.steps = list_steps (profile, builder.orders);
      map_reserve (&builder.later_children, profile->totals.count);
    }
  VECTOR_RESERVE (&builder.nodes, profile->stacks.count + 1);
  add_node (&builder, 0, PROFILE_NONE, 0);
  AUTO_FREE uint32_t *of_stack = add_stacks (&builder);
  map_clear (&builder.later_children);
  free (builder.steps);
  free (builder.orders);
  place_nodes (&builder);

  struct call_node *nodes = lay_out (&builder);
  uint32_t count = (uint32_t) builder.nodes.count;
  const struct total *totals = profile->totals.items;
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      size_t later = MIN (i + AHEAD, profile->totals.count - 1);
      prefetch (
	  &nodes[builder.nodes.items[of_stack[totals[later].stack]].place]
	       .self);
      uint32_t leaf = builder.nodes.items[of_stack[totals[i].stack]].place;
      figure_add (&nodes[leaf].self, totals[i].figure);
      if (options.leaves != NULL)
	options.leaves[i] = leaf;
    }
  free (builder.nodes.items);

  for (size_t i = count; --i > 0;)
    {
      figure_add (&nodes[i].total, nodes[i].self);
      figure_add (&nodes[nodes[i].parent].total, nodes[i].total);
    }
  for (size_t i = 1; i < count; i++)
    nodes[i].depth = nodes[nodes[i].parent].depth + 1;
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
