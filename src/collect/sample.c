/* Adding one sample to the profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/sample.h"

#include "binary/object.h"
#include "binary/symbols.h"
#include "collect/jit.h"
#include "collect/trace.h"
#include "event/abi.h"
#include "util/log.h"

/* Past this many tasks, new ones lose their ids; past twice as many, their
   names.  */
#define TASK_LIMIT ((size_t) 500000)

static uint32_t
unknown_location (struct profile *profile, const char *name)
{
  return profile_location (
      profile, profile_object (profile, OBJECT_UNKNOWN, name, NULL, 0), 0);
}

static uint32_t
locate (struct collector *collector, struct process *process,
	const struct frame *frame, bool is_kernel)
{
  struct profile *profile = collector->profile;
  if (frame->kind == FRAME_UNKNOWN)
    return unknown_location (profile, frame->binary != NULL
					  ? frame->binary->path
				      : is_kernel ? "[kernel]"
						  : "[unknown]");
  if (frame->kind == FRAME_JIT)
    return jit_location (collector, process, frame->vaddr);

  if (frame->binary->object == 0)
    frame->binary->object = 1 + object_of_binary (profile, frame->binary);
  uint32_t location
      = profile_location (profile, frame->binary->object - 1, frame->vaddr);
  if (!is_kernel)
    unwind_tag (frame, location + 1);
  return location;
}

static struct frame
kernel_frame (struct collector *collector, uint64_t pc, bool is_return)
{
  struct frame frame = { .is_return = is_return };
  if (collector->kallsyms != NULL)
    frame.binary
	= kallsyms_find (collector->kallsyms, pc - is_return, &frame.vaddr);
  frame.kind = frame.binary != NULL ? FRAME_FILE : FRAME_UNKNOWN;
  return frame;
}

static bool
is_same_function (const struct frame *a, const struct frame *b)
{
  return a->binary == b->binary
	 && (a->binary == NULL
	     || symbols_find (a->binary, a->vaddr)
		    == symbols_find (b->binary, b->vaddr));
}

/* Put up to LIMIT kernel frames of SAMPLE first among the frames.  Set *HAS_SKID
   if the chain is of a later moment, in another function.  */
static size_t
add_kernel_frames (struct collector *collector,
		   const struct event_sample *sample, size_t limit,
		   bool *has_skid)
{
  size_t count = 0;
  collector->frames[count++] = kernel_frame (collector, sample->pc, false);
  *has_skid = sample->interrupted_pc != 0 && sample->chain_count == 0;
  bool is_first = true;
  for (size_t i = 0; i < sample->chain_count && count < limit && !*has_skid;
       i++)
    {
      uint64_t pc;
      memcpy (&pc, sample->chain + 8 * i, sizeof pc);
      if (pc >= (uint64_t) PERF_CONTEXT_MAX)
	continue;
      /* The chain starts where the interrupt came.  */
      struct frame frame = kernel_frame (collector, pc, !is_first);
      if (!is_first)
	collector->frames[count++] = frame;
      else if (pc != sample->pc)
	*has_skid = !is_same_function (&collector->frames[0], &frame);
      is_first = false;
    }
  return count;
}

/* Count a stack that stops or has a gap at FRAME, for the reason END, against the
   code that is to blame.  A file that is missing is told of by itself.  */
static void
blame (struct collector *collector, struct process *process,
       const struct frame *frame, enum unwind_end end)
{
  if ((end != UNWIND_NO_CFI && end != UNWIND_BAD_FRAME)
      || frame->kind == FRAME_UNKNOWN)
    return;
  enum runtime runtime = frame->kind == FRAME_JIT
			     ? jit_runtime (collector, process)
			     : runtime_of_binary (frame->binary);
  if (runtime == RUNTIME_NATIVE && end == UNWIND_BAD_FRAME)
    collector->account.misled_stacks++;
  else
    collector->account.runtimes[runtime].broken_stacks++;
}

static uint32_t
task_of (struct collector *collector, struct thread *thread)
{
  if (thread->task == 0)
    {
      size_t count = collector->profile->tasks.count;
      struct task task = { .process_name = "", .thread_name = "" };
      if (collector->options.wants_names && count < 2 * TASK_LIMIT)
	task = (struct task){ .process_name = thread->process->name,
			      .thread_name = thread->name };
      if (collector->options.wants_ids && count < TASK_LIMIT)
	{
	  task.pid = thread->process->pid;
	  task.tid = thread->tid;
	}
      thread->task = 1 + profile_task (collector->profile, &task);
    }
  return thread->task - 1;
}

void
sample_add (struct collector *collector, struct thread *thread,
	    const struct event *event)
{
  const struct event_sample *sample = &event->sample;
  struct profile *profile = collector->profile;
  struct process *process = thread->process;
  const struct frame *frames = collector->frames;
  size_t limit = (size_t) collector->options.max_frames + 1;

  /* Without --kernel, a hardware event may still skid into the kernel.  */
  bool has_skid = false;
  size_t kernel_count
      = sample->mode == EVENT_IN_KERNEL && collector->options.with_kernel
	    ? add_kernel_frames (collector, sample, limit, &has_skid)
	    : 0;
  size_t count = kernel_count;
  enum unwind_end end = UNWIND_TOO_DEEP;
  if (has_skid)
    end = UNWIND_SKID;
  else if (count != 0 && count < limit && !sample->has_user_side
	   && maps_is_empty (&process->maps) && !thread->has_exited)
    end = UNWIND_WHOLE;
  else if (count < limit)
    count += unwind_sample (collector->unwinder, process, event,
			    collector->frames + count, limit - count, &end);
  if (count == 0)
    collector->frames[count++] = (struct frame){ .kind = FRAME_UNKNOWN };

  size_t depth = 0;
  const struct frame *before_gap = NULL;
  for (size_t i = 0; i < count; i++)
    {
      if (frames[i].method == FRAME_PAST_GAP)
	{
	  collector->locations[depth++]
	      = profile_mark (profile, MARK_UNWIND_FAILED);
	  before_gap = before_gap != NULL ? before_gap : &frames[i - 1];
	}
      collector->locations[depth++]
	  = frames[i].tag != 0
		? frames[i].tag - 1
		: locate (collector, process, &frames[i], i < kernel_count);
    }
  if (end != UNWIND_WHOLE)
    collector->locations[depth++] = profile_mark (
	profile, end == UNWIND_TOO_DEEP || end == UNWIND_STACK_CUT
		     ? MARK_TRUNCATED
		     : MARK_UNWIND_FAILED);
  uint64_t weight
      = profile->event.period != 0 ? profile->event.period : sample->period;
  uint64_t folded = profile->folded_samples;
  profile_add_stack (profile, task_of (collector, thread),
		     collector->locations, depth, 1, weight);

  if (before_gap != NULL)
    end = UNWIND_NO_CFI;
  blame (collector, process,
	 before_gap != NULL ? before_gap : &frames[count - 1], end);
  if (end == UNWIND_WHOLE && profile->folded_samples != folded)
    collector->account.folded_stacks++;
  else
    collector->account.ends[end]++;
  collector->account.doubtful_samples
      += process->is_doubtful && kernel_count == 0;
  process->samples++;
  process->unplaced_samples += frames[0].kind == FRAME_UNKNOWN;
  if (count > process->max_frames)
    process->max_frames = (uint32_t) count;
  if (log_wants (LOG_SAMPLES))
    trace_sample (event, process, frames, count, kernel_count, end);
}
