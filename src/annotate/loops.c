/* Finding the loops in machine code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "annotate/loops.h"

#include "util/alloc.h"
#include "util/sort.h"
#include "util/text.h"

/* This is the single depth-first search of Wei, Mao, Zou and Chen, "A New
   Algorithm for Identifying Loops in Decompilation" (2007), over rows.  */

/* How many loops around a row are told apart.  */
#define NESTING_LIMIT 256

struct visit
{
  /* Its place on the search's path, from one; zero if it is not on it.  */
  uint32_t position;
  /* How many of its two successors have been tried.  */
  uint8_t tried;
  bool is_seen;
};

struct search
{
  struct subject *subject;
  const struct part *part;
  struct row *rows;
  struct visit *visits;
  VECTOR (uint32_t) path;
};

/* What follows a call of these is another path, which would look like the
   rest of a loop if it jumps back.  */
static bool
never_returns (struct subject *subject, const struct instruction *call)
{
  static const char *const names[] = {
    "abort",	      "exit",		"_exit",       "__stack_chk_fail",
    "__assert_fail",  "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow",
    "std::terminate", "longjmp",	"panic",       "fancy_abort"
  };
  static const char *const prefixes[]
      = { "std::__throw_", "core::panicking::", "runtime.panic",
	  "runtime.gopanic", "runtime.morestack" };
  uint64_t offset;
  const char *name = subject_target (subject, call, &offset);
  if (name == NULL)
    return false;
  for (size_t i = 0; i < COUNT_OF (prefixes); i++)
    if (startswith (name, prefixes[i]))
      return true;
  return text_find_word (name, strcspn (name, "@"), names, COUNT_OF (names))
	 < COUNT_OF (names);
}

/* Return the row that may run after row INDEX, by a jump if IS_JUMP, or
   PROFILE_NONE.  */
static uint32_t
successor (const struct search *search, uint32_t index, bool is_jump)
{
  const struct instruction *from = &search->part->disasm.all.items[index];
  size_t count = search->part->rows.count;
  if (!is_jump)
    return index + 1 == count || from->flow == FLOW_JUMP
		   || from->flow == FLOW_RETURN
		   || (from->flow == FLOW_CALL
		       && never_returns (search->subject, from))
	       ? PROFILE_NONE
	       : index + 1;
  if (!from->is_direct || from->flow == FLOW_CALL)
    return PROFILE_NONE;
  size_t rank = sort_rank (search->rows, count, sizeof (struct row),
			   from->target_vaddr);
  return rank != 0 && search->rows[rank - 1].vaddr == from->target_vaddr
	     ? (uint32_t) rank - 1
	     : PROFILE_NONE;
}

/* Put row INDEX in the loop of HEAD, keeping its loops in the order in which
   their heads lie on the path.  */
static void
enclose (struct search *search, uint32_t index, uint32_t head)
{
  for (unsigned steps = 0;
       head != PROFILE_NONE && head != index && steps < NESTING_LIMIT; steps++)
    {
      uint32_t inner = search->rows[index].loop;
      if (inner == PROFILE_NONE
	  || search->visits[inner].position < search->visits[head].position)
	{
	  search->rows[index].loop = head;
	  index = head;
	  head = inner;
	}
      else
	index = inner;
    }
}

/* Follow the edge from row INDEX to NEXT, which has been seen.  */
static void
join (struct search *search, uint32_t index, uint32_t next)
{
  search->rows[next].is_head |= search->visits[next].position != 0;
  for (unsigned steps = 0; next != PROFILE_NONE && steps < NESTING_LIMIT;
       steps++, next = search->rows[next].loop)
    if (search->visits[next].position != 0)
      {
	enclose (search, index, next);
	return;
      }
}

static void
enter (struct search *search, uint32_t index)
{
  VECTOR_PUSH (&search->path, index);
  search->visits[index]
      = (struct visit){ (uint32_t) search->path.count, .is_seen = true };
}

static void
search_from (struct search *search, uint32_t start)
{
  enter (search, start);
  while (search->path.count != 0)
    {
      uint32_t index = search->path.items[search->path.count - 1];
      struct visit *visit = &search->visits[index];
      if (visit->tried == 2)
	{
	  visit->position = 0;
	  if (--search->path.count != 0)
	    enclose (search, search->path.items[search->path.count - 1],
		     search->rows[index].loop);
	  continue;
	}

      uint32_t next = successor (search, index, visit->tried++ == 1);
      if (next != PROFILE_NONE && search->visits[next].is_seen)
	join (search, index, next);
      else if (next != PROFILE_NONE)
	enter (search, next);
    }
}

void
loops_mark (struct subject *subject, struct part *part)
{
  size_t count = part->disasm.all.count;
  struct search search
      = { subject, part, part->rows.items,
	  .visits = xcalloc (count + 1, sizeof (struct visit)) };

  /* The cases of a switch are reached by no direct jump.  */
  for (uint32_t i = 0; i < count; i++)
    if (!search.visits[i].is_seen)
      search_from (&search, i);

  for (uint32_t i = 0; i < count; i++)
    {
      struct row *row = &search.rows[i];
      for (uint32_t head = row->is_head ? i : row->loop;
	   head != PROFILE_NONE && row->depth < NESTING_LIMIT;
	   head = search.rows[head].loop, row->depth++)
	figure_add (&search.rows[head].loop_figure, row->tally.self);
    }
  free (search.visits);
  free (search.path.items);
}
