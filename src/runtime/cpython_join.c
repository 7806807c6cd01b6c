/* Finding the native frame that runs each frame of Python.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython_join.h"

#include "store/binary.h"

/* The most stack that _PyEval_EvalFrameDefault is taken to have.  */
#define EVAL_FRAME_SIZE 16384

/* Before it has linked its frame and after it has unlinked it, that function calls at most
   one other.  So it is among so many innermost frames.  */
#define UNLINKED_DEPTH 2

/* How many frames are compared to tell that.  */
#define WITNESSES 4

/* Return the first frame from FROM on that runs Python code, or COUNT.  */
static size_t
next_eval (const struct cpython_join *join, size_t from)
{
  while (from < join->count
	 && !cpython_is_eval (join->cpython, &join->frames[from]))
    from++;
  return MIN (from, join->count);
}

/* Return the first frame from FROM on that holds ADDRESS, or COUNT.  Where the kernel's chain has
   given frames without their sp, it is the next that can.  */
static size_t
holder_of (const struct cpython_join *join, size_t from, uint64_t address)
{
  for (size_t i = from; i < join->count; i++)
    {
      const struct frame *frame = &join->frames[i];
      uint64_t end = i + 1 < join->count ? frame[1].sp : 0;
      if (end != 0 ? address >= frame->sp && address < end
		   : cpython_is_eval (join->cpython, frame)
			 && (frame->sp == 0
			     || address - frame->sp < EVAL_FRAME_SIZE))
	return i;
    }
  return join->count;
}

/* From 3.11 on, each run of frames has an entry in the native frame that runs it.  Return the frame
   after the last such, or SIZE_MAX if the stacks disagree.  */
static size_t
join_by_entries (struct cpython_join *join)
{
  const struct fetch_frames *fetched = join->fetched;
  size_t next = 0;
  for (size_t first = 0, last = 0; first < fetched->count; first = ++last)
    {
      while (last + 1 < fetched->count && fetched->frames[last].key != 0)
	last++;
      bool has_entry = fetched->frames[last].key == 0;
      if (!has_entry && fetched->end != FETCH_TOO_DEEP)
	return SIZE_MAX;
      size_t runner
	  = has_entry ? holder_of (join, next, fetched->frames[last].address)
		      : next_eval (join, next);
      bool is_in_gap
	  = runner + 1 < join->count
	    && join->frames[runner + 1].method == FRAME_PAST_GAP
	    && !cpython_has_frame (join->cpython, &join->frames[runner]);
      if (runner == join->count
	      ? join->is_whole
	      : !is_in_gap
		    && !cpython_has_frame (join->cpython,
					   &join->frames[runner]))
	return SIZE_MAX;

      /* No frame that it passes over may be running other Python code.  */
      if (next_eval (join, MAX (next, UNLINKED_DEPTH)) < runner)
	return SIZE_MAX;
      for (size_t i = first; i <= last; i++)
	join->runners[i] = (uint32_t) (runner + is_in_gap);
      next = is_in_gap ? runner : MIN (runner + 1, join->count);
    }
  return next;
}

/* Return whether WORD is in the stack of frame INDEX, or in that of its caller.  */
static bool
has_word (const struct cpython_join *join, size_t index, uint64_t word)
{
  uint64_t start = join->frames[index].sp - join->frames[0].sp;
  uint64_t end = index + 2 < join->count
		     ? join->frames[index + 2].sp - join->frames[0].sp
		     : 0;
  return start < end && end <= join->stack_size
	 && memmem (join->stack + start, (size_t) (end - start), &word,
		    sizeof word)
		!= NULL;
}

/* Return whether the innermost Python frame is not that of FIRST, the innermost native one, but
   of the next.  A call holds on to its frame, so each would then be found one further out.  */
static bool
is_unlinked (const struct cpython_join *join, size_t first)
{
  const struct fetch_frames *fetched = join->fetched;
  if (first >= UNLINKED_DEPTH)
    return false;
  size_t evals = 0;
  for (size_t i = first; i < join->count; i = next_eval (join, i + 1))
    evals++;
  if (join->is_whole && fetched->end == FETCH_WHOLE && evals <= fetched->count)
    return false;

  size_t runner = first;
  for (size_t i = 0;
       i < fetched->count && i < WITNESSES
       && (runner = next_eval (join, runner + 1)) + 2 < join->count;
       i++)
    if (!has_word (join, runner, fetched->frames[i].address))
      return false;
  return evals > 1;
}

/* In 3.10, generators that pass on an exception are linked without being run.  Of a whole stack, give each
   native frame the Python one whose address it has, and those before that.  */
static size_t
join_by_addresses (struct cpython_join *join)
{
  size_t runner = next_eval (join, 0);
  bool is_held = false;
  for (size_t i = 0; i < join->fetched->count; i++)
    {
      join->runners[i] = (uint32_t) runner;
      is_held = runner < join->count
		&& has_word (join, runner, join->fetched->frames[i].address);
      if (is_held)
	runner = next_eval (join, runner + 1);
      else if (i == 0)
	return SIZE_MAX;
    }
  return is_held && runner == join->count ? runner : SIZE_MAX;
}

/* Before 3.11, each Python frame is an entry, with a native frame of its own.  */
static size_t
join_in_turn (struct cpython_join *join)
{
  size_t next = next_eval (join, 0);
  next += is_unlinked (join, next);
  for (size_t i = 0; i < join->fetched->count; i++)
    {
      /* Past a gap, we cannot tell whose turn it is.  */
      size_t runner = next_eval (join, next);
      for (; next <= runner && next < join->count; next++)
	if (join->frames[next].method == FRAME_PAST_GAP)
	  {
	    join->count = runner = next;
	    join->is_whole = false;
	  }
      if (runner == join->count && join->is_whole)
	return join_by_addresses (join);
      join->runners[i] = (uint32_t) runner;
    }
  return MIN (next, join->count);
}

/* Return false if the runner of the Python frame INDEX is known not to have its address.  */
static bool
holds_its_frame (const struct cpython_join *join, size_t index)
{
  size_t runner = join->runners[index];
  return runner + 2 >= join->count || join->frames[runner].sp == 0
	 || join->frames[runner + 2].sp - join->frames[0].sp > join->stack_size
	 || has_word (join, runner, join->fetched->frames[index].address);
}

static bool
is_of_greenlet (const struct cpython_join *join, const struct frame *frame)
{
  return frame->kind == FRAME_FILE
	 && frame->binary->key != join->cpython->binary_key
	 && startswith (basename (frame->binary->path), "_greenlet.");
}

/* In a switch of greenlets, the native stack and Python's change one after the other.  Return whether JOIN may be
   of two.  */
static bool
may_be_mixed (const struct cpython_join *join)
{
  bool is_switching = false;
  for (size_t i = 0; i < join->runners[0] && i < join->count; i++)
    is_switching |= is_of_greenlet (join, &join->frames[i]);
  return is_switching
	 && (!join->is_whole || join->lacks_callers
	     || (join->cpython->minor < 11
		 && !has_word (join, join->runners[0],
			       join->fetched->frames->address)));
}

/* Greenlets take turns on one stack, so what lies above one is left from another.  End JOIN
   at the frame that started its greenlet, if any.  */
static void
end_at_greenlet (struct cpython_join *join)
{
  size_t entries = 0;
  for (size_t i = 0; i < join->fetched->count; i++)
    entries += join->cpython->minor < 11 || join->fetched->frames[i].key == 0;
  if (join->fetched->end != FETCH_WHOLE)
    return;
  size_t evals = 0;
  for (size_t i = 0; i < join->count; i++)
    {
      const struct frame *frame = &join->frames[i];
      evals += cpython_is_eval (join->cpython, frame);
      if (evals >= entries && is_of_greenlet (join, frame))
	{
	  join->count = i + 1;
	  join->is_whole = true;
	}
    }
}

bool
cpython_join (struct cpython_join *join)
{
  if (join->fetched->end == FETCH_BROKEN || join->fetched->count == 0)
    return false;
  end_at_greenlet (join);
  size_t next = join->cpython->minor >= 11 ? join_by_entries (join)
					   : join_in_turn (join);
  if (next == SIZE_MAX)
    return false;
  join->lacks_callers = join->fetched->end != FETCH_WHOLE
			|| next_eval (join, next) < join->count;
  if (join->cpython->minor < 11 && join->is_whole
      && join->fetched->end == FETCH_WHOLE)
    {
      /* In 3.9 such a generator is linked without its caller.  */
      size_t last = join->fetched->count - 1;
      if (join->lacks_callers && !holds_its_frame (join, 0))
	return false;
      join->lacks_callers |= !holds_its_frame (join, last);
    }
  return !may_be_mixed (join);
}

bool
cpython_join_is_due (const struct cpython *cpython, const struct frame *frames,
		     size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (cpython_is_eval (cpython, &frames[i]))
      return true;
  return false;
}
