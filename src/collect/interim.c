/* Bringing a profile up to date in the middle of its run, for a live view.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/interim.h"

#include "collect/jit.h"
#include "collect/timeline.h"

void
interim_catch_up (struct collector *collector, uint64_t time)
{
  if (collector->timelines == NULL || collector->is_paused)
    return;
  MAP_FOREACH (slot, &collector->tracker->threads)
    {
      struct thread *thread = map_pointer_in (slot);
      if (thread->timeline != NULL)
	timeline_catch_up (collector->timelines, thread->timeline, time);
    }
}

static void
carry_timeline (struct carry *carry, struct timeline *timeline)
{
  if (timeline->has_cause)
    carry_stack (carry, &timeline->stack.task, &timeline->stack.stack);
  carry_stack (carry, &timeline->probed_stack.task,
	       &timeline->probed_stack.stack);
  VECTOR_FOREACH (wait, &timeline->held)
    carry_stack (carry, &wait->task, &wait->stack);
}

void
interim_forget (struct collector *collector)
{
  AUTO (carry_end) struct carry carry;
  carry_begin (&carry, collector->profile);
  MAP_FOREACH (slot, &collector->tracker->threads)
    {
      struct thread *thread = map_pointer_in (slot);
      thread->task = TRACKER_NO_TASK;
      if (thread->timeline != NULL)
	carry_timeline (&carry, thread->timeline);
    }
  MAP_FOREACH (slot, &collector->tracker->processes)
    jit_carry (map_pointer_in (slot), &carry);
}

void
interim_name_jit (struct collector *collector, struct profile *names)
{
  MAP_FOREACH (slot, &collector->tracker->processes)
    jit_name_so_far (map_pointer_in (slot), names);
}
