/* Starting the stacks and tasks of a profile anew, with just those that are still in use.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/carry.h"

#include "profile/window.h"

void
carry_stack (struct carry *carry, uint32_t *task, uint32_t *stack)
{
  if (*stack == PROFILE_NONE)
    return;
  *task = profile_task (carry->profile, &carry->tasks[*task]);
  uint32_t at = *stack;
  for (; carry->copies[at] == PROFILE_NONE
	 && carry->nodes[at].parent != PROFILE_NONE;
       at = carry->nodes[at].parent)
    VECTOR_PUSH (&carry->path, at);
  bool is_folded;
  if (carry->copies[at] == PROFILE_NONE)
    carry->copies[at]
	= profile_stack (carry->profile, *task, NULL, 0, &is_folded);
  while (carry->path.count != 0)
    {
      uint32_t child = carry->path.items[--carry->path.count];
      carry->copies[child] = profile_push (carry->profile, carry->copies[at],
					   carry->nodes[child].location);
      at = child;
    }
  *stack = carry->copies[at];
}

void
carry_begin (struct carry *carry, struct profile *profile)
{
  *carry = (struct carry){
    profile, profile->tasks.items, profile->stacks.items,
    .copies = xmalloc (profile->stacks.count * sizeof *carry->copies)
  };
  for (size_t i = 0; i < profile->stacks.count; i++)
    carry->copies[i] = PROFILE_NONE;
  memset (&profile->tasks, 0, sizeof profile->tasks);
  memset (&profile->stacks, 0, sizeof profile->stacks);
  profile->totals.count = 0;
  intern_clear (&profile->task_keys);
  map_clear (&profile->later_children);

  struct window *window = profile->window;
  for (size_t i = 0; i <= WINDOW_SLICES; i++)
    VECTOR_FOREACH (total, &window->slices[i].totals)
      carry_stack (carry, &total->task, &total->stack);
  window_reindex (window);
}

void
carry_end (struct carry *carry)
{
  free (carry->tasks);
  free (carry->nodes);
  free (carry->copies);
  free (carry->path.items);
}
