/* Learning where the stack of each thread ends, so that BPF can copy a deep one.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/deep.h"

/* A whole stack proves the top.  For a thread that has had none, or has moved to another stack,
   the end of the mapping is a guess, which the next samples bear out or not.  */

#include "bpf/fetcher.h"
#include "util/clock.h"

/* A stack that takes one part in so many of its copy has BPF loaded, before one is cut.  */
#define WARNING_PARTS 4

/* Frames that lie further apart are on two stacks.  */
#define STACK_REACH ((uint64_t) 1 << 30)

/* What the outermost frame may need above its sp.  */
#define ROOT_SIZE 256

/* The wait between guesses, which doubles with each that fails, up to so many times.  */
#define GUESS_WAIT (20 * NS_PER_MS)
#define GUESS_DOUBLINGS 12

/* A mapping may go on this far past the outermost frame, with arguments or thread-local data.  */
#define TOP_SLACK ((uint64_t) 256 << 10)

static void
set_top (struct collector *collector, struct thread *thread, uint64_t top,
	 enum top_kind kind)
{
  struct stack_top *known = &thread->top;
  uint32_t tid
      = thread->bpf_tid ?: fetcher_id (collector->fetcher, thread->tid);
  if (top != known->address || tid != known->told_tid)
    fetcher_set_top (collector->fetcher, tid, top);
  known->address = top;
  known->told_tid = tid;
  known->kind = kind;
}

/* Return the end of the mapping that holds SP in PROCESS, or zero.  */
static uint64_t
mapping_end (const struct collector *collector, const struct process *process,
	     uint64_t sp)
{
  AUTO (access_layout_clear) struct access_layout layout = { 0 };
  const struct access *access = collector->tracker->binaries->access;
  if (access->survey != NULL
      && access->survey (tracker_live_id (collector->tracker, process),
			 &layout))
    VECTOR_FOREACH (entry, &layout.entries)
      if (sp - entry->start_pc < entry->size)
	return entry->start_pc + entry->size;
  return 0;
}

/* The stack from SP to ROOT_SP is whole.  */
static void
learn_from_whole (struct collector *collector, struct thread *thread,
		  uint64_t sp, uint64_t root_sp, bool was_extended)
{
  uint64_t depth = root_sp - sp;
  bool is_deep = depth > collector->options.stack_size / WARNING_PARTS;
  if (depth > STACK_REACH
      || !(is_deep ? fetcher_start (collector->fetcher, FETCHER_STACKS)
		   : fetcher_is_running (collector->fetcher)))
    return;
  if (is_deep && was_extended)
    thread->top.guesses = 0;
  if (is_deep || (thread->top.kind == TOP_UNKNOWN && thread->top.guesses == 0))
    set_top (collector, thread, root_sp + ROOT_SIZE, TOP_PROVEN);
  else if (was_extended)
    {
      /* That was the top of another stack, such as a goroutine's.  */
      set_top (collector, thread, 0, TOP_UNKNOWN);
      thread->top.guesses += thread->top.guesses == 0;
    }
  else
    set_top (collector, thread, thread->top.address, thread->top.kind);
}

static void
guess (struct collector *collector, struct thread *thread, uint64_t sp,
       bool is_cut)
{
  struct stack_top *known = &thread->top;
  uint64_t limit = collector->options.stack_limit;
  uint64_t end = mapping_end (collector, thread->process, sp);
  known->guess_time = collector->newest_time + (GUESS_WAIT << known->guesses);
  known->guesses += known->guesses < GUESS_DOUBLINGS;
  if (end == 0
      || (known->kind == TOP_PROVEN && sp < known->address
	  && end - known->address < TOP_SLACK))
    return;
  if (end - sp <= limit)
    set_top (collector, thread, end, TOP_GUESSED);
  /* A stack may also lie in a heap.  */
  else if (is_cut)
    set_top (collector, thread, sp + limit / 8 * 7, TOP_GUESSED);
}

void
deep_learn (struct collector *collector, struct thread *thread,
	    const struct event *event, bool was_extended,
	    struct callchain *chain)
{
  struct stack_top *known = &thread->top;
  uint64_t limit = collector->options.stack_limit;
  if (limit == 0 || chain->count == chain->kernel_count)
    return;
  uint64_t sp = chain->sp;
  bool is_cut = chain->end == UNWIND_STACK_CUT;
  if (chain->end == UNWIND_WHOLE)
    learn_from_whole (collector, thread, sp, chain->last_sp, was_extended);
  else if (was_extended && known->kind == TOP_GUESSED
	   && (is_cut || chain->end == UNWIND_NO_STACK))
    set_top (collector, thread, 0, TOP_UNKNOWN);
  if (was_extended || chain->end == UNWIND_WHOLE)
    known->is_too_far = is_cut;

  /* The copy also ends at a page that a large frame has never touched.  */
  if ((!is_cut
       && (chain->end != UNWIND_NO_STACK || event->sample.stack_size == 0
	   || known->kind == TOP_PROVEN))
      || !fetcher_start (collector->fetcher, FETCHER_STACKS))
    return;
  uint64_t depth = known->address - sp;
  if (depth <= limit && !was_extended)
    set_top (collector, thread, known->address, known->kind);
  else if (collector->newest_time >= known->guess_time)
    guess (collector, thread, sp, is_cut);
  if (is_cut
      && (known->is_too_far
	  || (known->kind == TOP_PROVEN && depth > limit
	      && depth < STACK_REACH)))
    chain->end = UNWIND_STACK_LIMIT;
}

void
deep_forget (struct collector *collector, struct thread *thread)
{
  if (thread->top.address != 0)
    fetcher_set_top (collector->fetcher, thread->top.told_tid, 0);
  thread->top = (struct stack_top){ 0 };
}
