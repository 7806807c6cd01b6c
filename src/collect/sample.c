/* Adding one sample to the profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/sample.h"

#include "collect/deep.h"
#include "collect/fetched.h"
#include "collect/jit.h"
#include "collect/locate.h"
#include "collect/preview.h"
#include "collect/python.h"
#include "collect/trace.h"
#include "event/abi.h"
#include "store/symbols.h"
#include "util/log.h"

/* Past this many tasks, new ones lose their ids; past twice as many, their
   names.  */
#define TASK_LIMIT ((size_t) 500000)

static struct frame
kernel_frame (struct collector *collector, uint64_t pc, bool is_return)
{
  struct frame frame = { .tag = FRAME_NO_TAG, .is_return = is_return };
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

/* Start CHAIN with the kernel's frames of the sample EVENT.  It ends in UNWIND_SKID if
   the kernel's own chain is of a later moment, in another function.  */
static void
add_kernel_frames (struct collector *collector, const struct event *event,
		   struct callchain *chain)
{
  const struct event_sample *sample = &event->sample;
  bool is_probe = event->type == EVENT_PROBE;

  /* A probe's PC is that of the user's code, and its chain has only return addresses.  */
  uint64_t first_pc = sample->pc;
  if (is_probe)
    memcpy (&first_pc, sample->chain, sizeof first_pc);
  chain->frames[chain->count++]
      = kernel_frame (collector, first_pc - is_probe, false);
  bool has_skid = sample->interrupted_pc != 0 && sample->chain_count == 0;
  bool is_first = true;
  for (size_t i = 0;
       i < sample->chain_count && chain->count <= collector->options.max_frames
       && !has_skid;
       i++)
    {
      uint64_t pc;
      memcpy (&pc, sample->chain + 8 * i, sizeof pc);
      if (pc >= (uint64_t) PERF_CONTEXT_MAX)
	continue;
      /* The chain starts where the interrupt came.  */
      struct frame frame = kernel_frame (collector, pc, !is_first);
      if (!is_first)
	chain->frames[chain->count++] = frame;
      else if (pc != first_pc)
	has_skid = !is_same_function (&chain->frames[0], &frame);
      is_first = false;
    }
  chain->kernel_count = chain->count;
  if (has_skid)
    chain->end = UNWIND_SKID;
}

/* Complete CHAIN, which then has at least one frame, by unwinding.  */
static void
add_user_frames (struct collector *collector, struct thread *thread,
		 const struct event *event, struct callchain *chain)
{
  size_t room = (size_t) collector->options.max_frames + 1 - chain->count;
  if (room == 0)
    chain->end = UNWIND_TOO_DEEP;
  else if (chain->count != 0 && !event->sample.has_user_side
	   && maps_is_empty (&thread->process->maps) && !thread->has_exited)
    chain->end = UNWIND_WHOLE;
  else
    chain->count
	+= unwind_sample (collector->unwinder, thread->process, event,
			  chain->frames + chain->count, room, &chain->end);
  if (chain->count == 0)
    chain->frames[chain->count++]
	= (struct frame){ .tag = FRAME_NO_TAG, .kind = FRAME_UNKNOWN };
}

/* Fill the collector's LOCATIONS from CHAIN, with marks where frames are
   missing, and return their number.  Set *BEFORE_GAP to the frame before any
   first gap.  */
static size_t
intern_frames (struct collector *collector, struct process *process,
	       const struct callchain *chain, const struct frame **before_gap)
{
  uint32_t *next = collector->locations;
  size_t python = 0;
  for (size_t i = 0; i < chain->count; i++)
    {
      const struct frame *frame = &chain->frames[i];
      if (frame->method == FRAME_PAST_GAP)
	{
	  *next++ = profile_mark (collector->profile, MARK_UNWIND_FAILED);
	  *before_gap = *before_gap ?: frame - 1;
	}
      for (; python < chain->python_count && chain->python[python].runner <= i;
	   python++)
	*next++ = chain->python[python].location;
      if (frame->tag != FRAME_LEFT_OUT)
	*next++ = frame->tag != FRAME_NO_TAG
		      ? frame->tag
		      : locate_frame (collector, process, frame,
				      i < chain->kernel_count);
    }
  if (chain->end != UNWIND_WHOLE)
    *next++ = profile_mark (collector->profile,
			    chain->end == UNWIND_TOO_DEEP
				    || chain->end == UNWIND_STACK_CUT
				    || chain->end == UNWIND_STACK_LIMIT
				? MARK_TRUNCATED
				: MARK_UNWIND_FAILED);

  /* Python's own chain goes on where the native one has failed.  */
  for (; python < chain->python_count; python++)
    *next++ = chain->python[python].location;
  return (size_t) (next - collector->locations);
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
  collector->account.lacks_capstone
      = unwind_lacks_capstone (collector->unwinder);
  enum runtime runtime = jit_runtime (collector, process, frame);
  if (runtime == RUNTIME_NATIVE && end == UNWIND_BAD_FRAME)
    collector->account.misled_stacks++;
  else
    collector->account.runtimes[runtime].broken_stacks++;
}

uint32_t
sample_task (struct collector *collector, struct thread *thread, bool is_idle)
{
  if (thread->task != TRACKER_NO_TASK && !is_idle)
    return thread->task;
  size_t count = collector->profile->tasks.count;
  struct task task = { .process_name = "", .thread_name = "" };
  if (collector->options.wants_names && count < 2 * TASK_LIMIT)
    task = (struct task){ .process_name = thread->process->name,
			  .thread_name = thread->name };
  if ((collector->options.wants_ids || is_idle) && count < TASK_LIMIT)
    {
      task.pid = thread->process->pid;
      task.tid = thread->tid;
    }
  task.rank = collector->profile->run.rank;
  task.is_idle = is_idle;
  uint32_t index = profile_task (collector->profile, &task);
  return is_idle ? index : (thread->task = index);
}

/* Fill CHAIN from the sample EVENT of THREAD.  */
static void
add_frames (struct collector *collector, struct thread *thread,
	    const struct event *event, bool with_kernel,
	    struct callchain *chain)
{
  *chain = (struct callchain){ .frames = collector->frames };
  jit_catch_up (collector, thread->process, event->time);
  /* Without --kernel, a hardware event may still skid into the kernel.  */
  if (event->sample.mode == EVENT_IN_KERNEL && with_kernel)
    add_kernel_frames (collector, event, chain);
  if (chain->end != UNWIND_GO_ON)
    return;

  struct event extended;
  bool is_extended = fetched_size (&collector->fetched) != 0
		     && (extended = *event,
			 fetched_extend (&collector->fetched, &extended));
  event = is_extended ? &extended : event;
  add_user_frames (collector, thread, event, chain);
  python_add_frames (collector, thread->process, event, chain);
  chain->sp = chain->count != chain->kernel_count
		  ? chain->frames[chain->kernel_count].sp
		  : 0;
  chain->last_sp = chain->frames[chain->count - 1].sp;
  deep_learn (collector, thread, event, is_extended, chain);
}

/* Return why CHAIN, which has no gap, is not whole.  */
static enum unwind_end
end_of (const struct callchain *chain)
{
  return chain->end == UNWIND_WHOLE && chain->python_end != UNWIND_GO_ON
	     ? chain->python_end
	     : chain->end;
}

struct sampled_stack
sample_unwind (struct collector *collector, struct thread *thread,
	       const struct event *event, bool with_kernel,
	       struct callchain *chain)
{
  struct sampled_stack result
      = { sample_task (collector, thread, false), .end = UNWIND_WHOLE };
  const struct frame *before_gap = NULL;
  size_t depth = 0;
  chain->count = chain->kernel_count = 0;
  if (with_kernel || event->sample.has_user_side)
    {
      add_frames (collector, thread, event, with_kernel, chain);
      depth = intern_frames (collector, thread->process, chain, &before_gap);
      result.lack = chain->lack;
      result.end = before_gap == NULL		? end_of (chain)
		   : event->type == EVENT_PROBE ? UNWIND_NO_REGISTER
						: UNWIND_NO_CFI;
    }
  bool is_folded;
  result.stack = profile_stack (collector->profile, result.task,
				collector->locations, depth, &is_folded);
  jit_count (thread->process,
	     &(struct total){ result.task, .stack = result.stack });
  return result;
}

static void
count_in_account (struct account *account, struct process *process,
		  const struct callchain *chain, bool was_folded)
{
  if (chain->end == UNWIND_WHOLE && was_folded)
    account->folded_stacks++;
  else
    account->ends[chain->end]++;
  account->python_lacks[chain->lack]++;
  account->doubtful_samples
      += process->is_doubtful && chain->kernel_count == 0;
  process->samples++;
  process->max_frames = MAX (process->max_frames, (uint32_t) chain->count);
}

/* Fill CHAIN from the sample EVENT of THREAD, and count what it lacks.  Return the number of the
   collector's LOCATIONS that it has filled.  */
static size_t
walk_sample (struct collector *collector, struct thread *thread,
	     const struct event *event, struct callchain *chain)
{
  struct process *process = thread->process;
  add_frames (collector, thread, event,
	      collector->sources[event->source].with_kernel, chain);
  const struct frame *before_gap = NULL;
  size_t depth = intern_frames (collector, process, chain, &before_gap);
  chain->end = before_gap != NULL ? UNWIND_NO_CFI : end_of (chain);
  blame (collector, process, before_gap ?: &chain->frames[chain->count - 1],
	 chain->end);
  process->unplaced_samples += chain->frames[0].kind == FRAME_UNKNOWN;
  return depth;
}

struct sampled_stack
sample_add (struct collector *collector, struct thread *thread,
	    const struct event *event)
{
  struct profile *profile = collector->profile;
  struct process *process = thread->process;
  struct total total
      = { sample_task (collector, thread, false), .metric = event->source,
	  .figure = { 1, profile->metrics.items[event->source].period
			     ?: event->sample.period } };
  struct callchain chain;
  struct stack_path path;
  bool was_folded;
  if (preview_recall (collector, thread, event, &chain, &path))
    {
      jit_catch_up (collector, process, event->time);
      deep_learn (collector, thread, event, false, &chain);
      total.stack
	  = profile_path_stack (profile, total.task, path, &was_folded);
    }
  else
    total.stack = profile_stack (
	profile, total.task, collector->locations,
	walk_sample (collector, thread, event, &chain), &was_folded);
  profile_add_timed (profile, total, event->time, event->time);
  profile->folded_samples += was_folded;

  jit_count (process, &total);
  count_in_account (&collector->account, process, &chain, was_folded);
  if (log_wants (LOG_SAMPLES))
    trace_sample (event, process, &chain);
  return (struct sampled_stack){ total.task, total.stack, chain.end,
				 chain.lack };
}
