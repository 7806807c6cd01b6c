/* Which branches of an outline get rows, and where.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "report/pruning.h"

/* The rows that a chain keeps at its better end, and at the other.  */
#define LONG_END 2
#define SHORT_END 1
#define LEAST_MIDDLE 3

struct rows
{
  VECTOR (struct pruning_row);
};

static bool
is_shown (const struct pruning *pruning, uint32_t index)
{
  const struct outline_node *nodes = pruning->outline->nodes.items;
  return index != PROFILE_NONE && !nodes[index].is_hidden
	 && difference_size (nodes[index].total) >= pruning->least;
}

/* Put what follows ROW on PENDING, the first last, and complete ROW.  Return whether that is just the
   next link of a chain.  */
static bool
unfold (const struct pruning *pruning, struct pruning_row *row,
	struct rows *pending)
{
  const struct outline_node *nodes = pruning->outline->nodes.items;
  const struct outline_node *node = &nodes[row->node];
  struct pruning_row rest
      = { ROW_REST, row->node, .count = node->child_count };
  for (int side = BEFORE; side <= AFTER; side++)
    rest.total[side] = node->total[side] - node->self[side];
  size_t first = pending->count;
  for (uint32_t child = node->first_child; is_shown (pruning, child);
       child = nodes[child].next, rest.count--)
    {
      const uint64_t *total = nodes[child].total;
      VECTOR_ADD (pending, ROW_NODE, child,
		  .total = { total[BEFORE], total[AFTER] });
      rest.total[BEFORE] -= total[BEFORE];
      rest.total[AFTER] -= total[AFTER];
    }

  size_t count = pending->count - first;
  row->self = node->self[AFTER];
  if (rest.count != 0
      && (count > 1 || row->node == 0
	  || (count == 1 && difference_size (rest.total) >= pruning->least)))
    {
      VECTOR_PUSH (pending, rest);
      count++;
    }
  else
    row->small = rest.total[AFTER];

  for (size_t i = 0; i < count; i++)
    {
      struct pruning_row *next = &pending->items[first + i];
      next->depth = row->depth + (count > 1);
      next->is_branch = count > 1;
      next->is_last = i == count - 1;
    }
  for (size_t i = 0; i < count / 2; i++)
    {
      struct pruning_row other = pending->items[first + i];
      pending->items[first + i] = pending->items[pending->count - 1 - i];
      pending->items[pending->count - 1 - i] = other;
    }
  return count == 1;
}

/* The last LENGTH rows are a chain along which little is spent.  Make one row of its middle.  */
static void
shorten_chain (struct pruning *pruning, size_t length)
{
  size_t head = pruning->favours_start ? LONG_END + 1 : SHORT_END;
  size_t tail = pruning->favours_start ? SHORT_END : LONG_END;
  if (!pruning->shortens_chains || length < head + LEAST_MIDDLE + tail)
    return;
  struct pruning_row *end = pruning->rows.items + pruning->rows.count - tail;
  struct pruning_row *middle = end + tail - length + head;
  middle->kind = ROW_CHAIN;
  middle->count = (uint32_t) (end - middle);
  for (const struct pruning_row *row = middle + 1; row < end; row++)
    {
      middle->self += row->self;
      middle->small += row->small;
    }
  memmove (middle + 1, end, tail * sizeof *end);
  pruning->rows.count -= middle->count - 1;
}

/* Make the rows, and return whether they are at most LIMIT; if not, some may be missing.  */
static bool
lay_out (struct pruning *pruning, size_t limit)
{
  const struct outline_node *nodes = pruning->outline->nodes.items;
  AUTO_FREE struct rows pending = { 0 };
  unfold (pruning, &(struct pruning_row){ .kind = ROW_NODE }, &pending);
  pruning->rows.count = 0;
  size_t chain = 0;
  while (pending.count != 0 && pruning->rows.count - chain <= limit)
    {
      struct pruning_row row = pending.items[--pending.count];
      bool goes_on = row.kind == ROW_NODE && unfold (pruning, &row, &pending);
      VECTOR_PUSH (&pruning->rows, row);
      chain++;
      if (goes_on && !nodes[row.node].is_process
	  && difference_size (nodes[row.node].self) < pruning->least)
	continue;
      shorten_chain (pruning, chain);
      chain = 0;
    }
  return pruning->rows.count <= limit;
}

void
pruning_make (struct pruning *pruning)
{
  size_t limit = pruning->row_limit;
  if (lay_out (pruning, limit ?: SIZE_MAX))
    return;

  pruning->shortens_chains = true;
  uint64_t low = pruning->least;
  uint64_t high = difference_size (pruning->outline->nodes.items->total) + 1;
  while (low < high)
    {
      pruning->least = low + (high - low) / 2;
      if (lay_out (pruning, limit))
	high = pruning->least;
      else
	low = pruning->least + 1;
    }
  pruning->least = high;
  pruning->shortens_chains = false;
  if (lay_out (pruning, limit))
    return;
  pruning->shortens_chains = true;
  lay_out (pruning, SIZE_MAX);
}
