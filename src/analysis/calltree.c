/* The stacks of a profile, as a tree of functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/calltree.h"

#include <string.h>

#include "util/alloc.h"

/* A function or a task.  Their ranks order the children of a node.  */
struct label
{
  const char *name;
  uint32_t kind;
  uint32_t index;
};

enum
{
  LABEL_USER,
  LABEL_KERNEL,
  LABEL_TASK
};

struct builder
{
  const struct profile *profile;
  struct calltree *tree;
  /* For each function and then each task; equal for those that are one.  */
  uint32_t *ranks;
  /* The rank of each node.  */
  VECTOR (uint32_t) node_ranks;
  struct map later_children;
};

/* Order functions of one name by what a saved profile keeps of them, so that it
   gives the tree of the live run.  */
static int
compare_namesakes (const struct profile *profile, const struct function *a,
		   const struct function *b)
{
  int result = strcmp (profile->objects.items[a->object].path,
		       profile->objects.items[b->object].path);
  if (result == 0)
    result = strcmp (a->linkage_name, b->linkage_name);
  if (result == 0)
    result = COMPARE (a->scope, b->scope);
  return result != 0 ? result : COMPARE (a->object, b->object);
}

static int
compare_labels (const void *first, const void *second, void *context)
{
  const struct profile *profile = context;
  const struct label *a = first;
  const struct label *b = second;
  if (a->name != b->name)
    return strcmp (a->name, b->name);
  if (a->kind != b->kind || a->kind == LABEL_TASK)
    return COMPARE (a->kind, b->kind);
  return compare_namesakes (profile, &profile->functions.items[a->index],
			    &profile->functions.items[b->index]);
}

static const char *
task_name (const struct task *task, struct calltree_options options)
{
  return options.threads ? task->thread_name : task->process_name;
}

static uint32_t *
rank_labels (const struct profile *profile, struct calltree_options options)
{
  size_t functions = profile->functions.count;
  size_t count = functions + profile->tasks.count;
  struct label *labels = xcalloc (count, sizeof *labels);
  for (uint32_t i = 0; i < count; i++)
    if (i >= functions)
      labels[i]
	  = (struct label){ task_name (&profile->tasks.items[i - functions],
				       options),
			    LABEL_TASK, i };
    else
      {
	const struct function *function = &profile->functions.items[i];
	bool is_kernel
	    = profile->objects.items[function->object].kind == OBJECT_KERNEL;
	labels[i] = (struct label){ function->name,
				    is_kernel ? LABEL_KERNEL : LABEL_USER, i };
      }
  qsort_r (labels, count, sizeof *labels, compare_labels, (void *) profile);

  uint32_t *ranks = xcalloc (count, sizeof *ranks);
  uint32_t rank = 0;
  for (size_t i = 0; i < count; i++)
    {
      rank += i == 0 || labels[i].name != labels[i - 1].name
	      || labels[i].kind != labels[i - 1].kind
	      || (labels[i].kind != LABEL_TASK && !options.by_name);
      ranks[labels[i].index] = rank;
    }
  free (labels);
  return ranks;
}

/* Return the child of PARENT with RANK, adding it for FUNCTION and NAME if it
   is new.  */
static uint32_t
descend (struct builder *builder, uint32_t parent, uint32_t rank,
	 uint32_t function, const char *name)
{
  struct calltree *tree = builder->tree;
  uint32_t index = (uint32_t) tree->nodes.count;
  uint32_t first = tree->nodes.items[parent].first_child;
  if (first == 0)
    tree->nodes.items[parent].first_child = index;
  else if (builder->node_ranks.items[first] == rank)
    return first;
  else
    {
      uint64_t *slot
	  = map_at (&builder->later_children, map_pair (parent, rank));
      if (*slot != 0)
	return (uint32_t) *slot;
      *slot = index;
    }

  struct call_node node
      = { .function = function, .parent = parent, .name = name };
  VECTOR_PUSH (&tree->nodes, node);
  VECTOR_PUSH (&builder->node_ranks, rank);
  return index;
}

static uint32_t
descend_location (struct builder *builder, uint32_t parent, uint32_t location,
		  bool inlines)
{
  const struct profile *profile = builder->profile;
  const struct location *at = &profile->locations.items[location];
  for (uint32_t i = at->place_count; i > 0; i = inlines ? i - 1 : 0)
    {
      uint32_t function
	  = profile->places.items[at->first_place + i - 1].function;
      parent = descend (builder, parent, builder->ranks[function], function,
			profile->functions.items[function].name);
    }
  return parent;
}

/* Sum the totals, and chain each node's children in the order of rank.  */
static void
link_nodes (struct builder *builder)
{
  const struct profile *profile = builder->profile;
  struct call_node *nodes = builder->tree->nodes.items;
  size_t rank_count = profile->functions.count + profile->tasks.count + 1;
  uint32_t *with_rank = xcalloc (rank_count, sizeof *with_rank);
  for (uint32_t i = (uint32_t) builder->tree->nodes.count; i-- > 0;)
    {
      struct call_node *node = &nodes[i];
      node->first_child = 0;
      node->total_samples += node->self_samples;
      node->total_weight += node->self_weight;
      if (i == 0)
	break;
      nodes[node->parent].total_samples += node->total_samples;
      nodes[node->parent].total_weight += node->total_weight;
      node->next_sibling = with_rank[builder->node_ranks.items[i]];
      with_rank[builder->node_ranks.items[i]] = i;
    }

  for (size_t rank = rank_count; rank-- > 0;)
    for (uint32_t i = with_rank[rank], next; i != 0; i = next)
      {
	next = nodes[i].next_sibling;
	nodes[i].next_sibling = nodes[nodes[i].parent].first_child;
	nodes[nodes[i].parent].first_child = i;
      }
  free (with_rank);
}

void
calltree_make (const struct profile *profile, struct calltree_options options,
	       struct calltree *tree)
{
  struct builder builder = { .profile = profile,
			     .tree = tree,
			     .ranks = rank_labels (profile, options) };
  struct call_node top
      = { .function = PROFILE_NONE, .parent = PROFILE_NONE, .name = "" };
  *tree = (struct calltree){ 0 };
  VECTOR_RESERVE (&tree->nodes, profile->nodes.count + 1);
  VECTOR_PUSH (&tree->nodes, top);
  VECTOR_PUSH (&builder.node_ranks, 0);

  uint32_t *counterparts
      = xcalloc (profile->nodes.count, sizeof *counterparts);
  for (size_t i = 0; i < profile->nodes.count; i++)
    {
      const struct node *node = &profile->nodes.items[i];
      if (node->parent == PROFILE_NONE)
	counterparts[i] = descend (
	    &builder, 0,
	    builder.ranks[profile->functions.count + node->location],
	    PROFILE_NONE,
	    task_name (&profile->tasks.items[node->location], options));
      else
	counterparts[i]
	    = descend_location (&builder, counterparts[node->parent],
				node->location, options.inlines);
      tree->nodes.items[counterparts[i]].self_samples += node->samples;
      tree->nodes.items[counterparts[i]].self_weight += node->weight;
    }
  link_nodes (&builder);

  free (counterparts);
  free (builder.ranks);
  free (builder.node_ranks.items);
  map_clear (&builder.later_children);
}

uint32_t
calltree_next (const struct calltree *tree, uint32_t index, size_t *depth)
{
  const struct call_node *nodes = tree->nodes.items;
  if (nodes[index].first_child != 0)
    {
      ++*depth;
      return nodes[index].first_child;
    }
  for (; index != 0 && nodes[index].next_sibling == 0; --*depth)
    index = nodes[index].parent;
  return nodes[index].next_sibling;
}

uint64_t *
calltree_inclusive (const struct calltree *tree, const struct profile *profile)
{
  uint64_t *weights = xcalloc (profile->functions.count, sizeof *weights);
  uint32_t *active = xcalloc (profile->functions.count, sizeof *active);
  VECTOR (uint32_t) path = { 0 };
  size_t depth = 0;
  for (uint32_t i = 0; (i = calltree_next (tree, i, &depth)) != 0;)
    {
      /* The tasks, at depth one, are not on the path.  */
      const struct call_node *node = &tree->nodes.items[i];
      while (path.count != 0 && path.count + 2 > depth)
	active[path.items[--path.count]]--;
      if (node->function == PROFILE_NONE)
	continue;
      if (active[node->function]++ == 0)
	weights[node->function] += node->total_weight;
      VECTOR_PUSH (&path, node->function);
    }
  free (path.items);
  free (active);
  return weights;
}
