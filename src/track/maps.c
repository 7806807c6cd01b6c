/* The executable mappings of one process.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* The kernel does not report munmap, so a JIT compiler can pile up mappings
   without bound, in any order, and then fork.  They are kept in a persistent
   treap: a search tree by address and a heap by random priority, whose nodes
   are shared between processes and copied before they change.  */

#include "track/maps.h"

#include "util/alloc.h"
#include "util/hash.h"

struct maps_node
{
  struct maps_node *lower;
  struct maps_node *higher;
  struct mapping mapping;
  uint32_t priority;
  uint32_t references;
};

static struct maps_node *
retain (struct maps_node *node)
{
  if (node != NULL)
    node->references++;
  return node;
}

/* This and the next three take over the references that they are given.  */
static void
release (struct maps_node *node)
{
  if (node == NULL || --node->references != 0)
    return;
  release (node->lower);
  release (node->higher);
  free (node);
}

/* Return NODE if nothing else refers to it, or else a copy.  */
static struct maps_node *
unshare_node (struct maps_node *node)
{
  if (node->references == 1)
    return node;
  node->references--;
  struct maps_node *copy = xmalloc (sizeof *copy);
  *copy = (struct maps_node){ retain (node->lower), retain (node->higher),
			      node->mapping, node->priority, 1 };
  return copy;
}

/* Put the mappings of TREE that start below PC in *LOWER, and the others in
   *HIGHER.  */
static void
split (struct maps_node *tree, uint64_t pc, struct maps_node **lower,
       struct maps_node **higher)
{
  if (tree == NULL)
    {
      *lower = *higher = NULL;
      return;
    }
  tree = unshare_node (tree);
  if (tree->mapping.start_pc < pc)
    {
      *lower = tree;
      split (tree->higher, pc, &tree->higher, higher);
    }
  else
    {
      *higher = tree;
      split (tree->lower, pc, lower, &tree->lower);
    }
}

/* Return one tree of LOWER and HIGHER, which lies wholly above it.  */
static struct maps_node *
join (struct maps_node *lower, struct maps_node *higher)
{
  if (lower == NULL || higher == NULL)
    return lower ?: higher;
  if (lower->priority > higher->priority)
    {
      lower = unshare_node (lower);
      lower->higher = join (lower->higher, higher);
      return lower;
    }
  higher = unshare_node (higher);
  higher->lower = join (lower, higher->lower);
  return higher;
}

/* Add the part of MAPPING from START_PC to END_PC above all that MAPS has.  */
static void
append (struct maps *maps, const struct mapping *mapping, uint64_t start_pc,
	uint64_t end_pc)
{
  /* With the seed, a profiled program cannot choose the shape of the tree.  */
  uint64_t priority
      = hash_bytes (&start_pc, sizeof start_pc, (uintptr_t) maps);
  struct maps_node *node = xmalloc (sizeof *node);
  *node = (struct maps_node){ .mapping = *mapping,
			      .priority = (uint32_t) priority,
			      .references = 1 };
  node->mapping.offset += start_pc - mapping->start_pc;
  node->mapping.start_pc = start_pc;
  node->mapping.end_pc = end_pc;
  maps->root = join (maps->root, node);
}

struct mapping *
maps_find (const struct maps *maps, uint64_t pc)
{
  for (struct maps_node *node = maps->root; node != NULL;
       node = pc < node->mapping.start_pc ? node->lower : node->higher)
    if (pc - node->mapping.start_pc
	< node->mapping.end_pc - node->mapping.start_pc)
      return &node->mapping;
  return NULL;
}

bool
maps_insert (struct maps *maps, const struct mapping *mapping)
{
  const struct mapping *found = maps_find (maps, mapping->start_pc);
  struct mapping first = found != NULL ? *found : *mapping;
  found = maps_find (maps, mapping->end_pc - 1);
  struct mapping last = found != NULL ? *found : *mapping;

  struct maps_node *overlapped;
  struct maps_node *higher;
  split (maps->root, first.start_pc, &maps->root, &higher);
  split (higher, mapping->end_pc, &overlapped, &higher);
  bool overlaps = overlapped != NULL;
  release (overlapped);

  /* What sticks out on either side stays.  */
  if (first.start_pc < mapping->start_pc)
    append (maps, &first, first.start_pc, mapping->start_pc);
  append (maps, mapping, mapping->start_pc, mapping->end_pc);
  if (last.end_pc > mapping->end_pc)
    append (maps, &last, mapping->end_pc, last.end_pc);
  maps->root = join (maps->root, higher);
  return overlaps;
}

const struct mapping *
maps_next (const struct maps *maps, const struct mapping *previous)
{
  const struct mapping *next = NULL;
  for (const struct maps_node *node = maps->root; node != NULL;)
    if (previous == NULL || node->mapping.start_pc > previous->start_pc)
      {
	next = &node->mapping;
	node = node->lower;
      }
    else
      node = node->higher;
  return next;
}

const struct mapping *
maps_overlap (const struct maps *maps, uint64_t start_pc, uint64_t end_pc)
{
  const struct mapping *first
      = maps_find (maps, start_pc)
	    ?: maps_next (maps, &(struct mapping){ .start_pc = start_pc });
  return first != NULL && MAX (first->start_pc, start_pc) < end_pc ? first
								   : NULL;
}

void
maps_copy (struct maps *to, const struct maps *from)
{
  to->root = retain (from->root);
}

void
maps_clear (struct maps *maps)
{
  release (maps->root);
  maps->root = NULL;
}
