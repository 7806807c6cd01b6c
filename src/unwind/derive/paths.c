/* The rules of a function, from all paths through it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* Some of the paths that we follow cannot be taken: a call may never return, a
   jump by table may lead anywhere, and the entry may be a guess.  So a block is run
   apart for each sp that it is reached with.  Such a visit is proven if it leads to a
   return that finds sp and the return address as they were at the entry.  One that
   leads to no return at all is believed only if nothing speaks against it.  */

#include "unwind/derive/paths.h"

#include "unwind/derive/machine.h"
#include "unwind/derive/survey.h"

/* After so many visits to a block, sp is taken to vary there.  */
#define VISITS_OF_BLOCK 6
#define VISIT_LIMIT 32768

/* Stands for the target of all jumps by register or table.  */
#define DISPATCH UINT64_MAX

/* From the surest to the least sure.  */
enum edge_kind
{
  EDGE_PLAIN,
  EDGE_PAST_CALL,
  /* Past a call that padding or a prologue follows.  */
  EDGE_PAST_END,
  /* From the dispatch to an orphan.  */
  EDGE_GUESSED
};

enum verdict
{
  PROVEN = 1,
  /* It leads to what should not be; or would, if some calls returned.  */
  REFUTED = 2,
  DOUBTED = 4,
  /* It leads to what no function does, whichever way the branches go.  */
  ABSURD = 8
};

struct edge
{
  uint32_t from;
  uint32_t to;
  enum edge_kind kind;
  /* The next that has the same FROM, and the same TO; or MAP_ABSENT.  */
  uint32_t next_out;
  uint32_t next_in;
};

struct visit
{
  uint64_t vaddr;
  /* As the block is entered.  */
  struct machine machine;
  /* The next visit to the same block, and the first edges; or MAP_ABSENT.  */
  uint32_t other;
  uint32_t first_out;
  uint32_t first_in;
  unsigned verdicts;
  bool is_queued;
  bool is_reached;
  bool is_believed;
  /* Whether it ends in a call or tail call that keeps to the ABI, as it seldom would
     after a false entry.  */
  bool calls_soundly;
};

struct paths
{
  struct code *code;
  const struct blocks *blocks;
  /* Whether the entry is one for certain.  */
  bool is_called;
  VECTOR (struct visit) visits;
  /* From the vaddr of a block to its last visit.  */
  struct map by_block;
  VECTOR (uint32_t) queue;
  /* Once the machines have settled, each visit is run again to add its edges.  */
  bool has_settled;
  VECTOR (struct edge) edges;
};

static struct visit *
visit_at (const struct paths *paths, uint32_t index)
{
  return &paths->visits.items[index];
}

static void
enqueue (struct paths *paths, uint32_t index)
{
  if (!visit_at (paths, index)->is_queued)
    VECTOR_PUSH (&paths->queue, index);
  visit_at (paths, index)->is_queued = true;
}

/* Return the visit to VADDR with the frame of MACHINE, or MAP_ABSENT.  Set *COUNT to the
   number of others.  */
static uint32_t
find_visit (const struct paths *paths, uint64_t vaddr,
	    const struct machine *machine, unsigned *count)
{
  uint32_t index = map_get_index (&paths->by_block, vaddr);
  for (*count = 0;
       index != MAP_ABSENT
       && !machine_same_frame (&visit_at (paths, index)->machine, machine);
       ++*count)
    index = visit_at (paths, index)->other;
  return index;
}

static void
add_edge (struct paths *paths, uint32_t from, uint32_t to, enum edge_kind kind)
{
  struct visit *source = visit_at (paths, from);
  struct visit *target = visit_at (paths, to);
  VECTOR_ADD (&paths->edges, from, to, kind, source->first_out,
	      target->first_in);
  source->first_out = target->first_in = (uint32_t) paths->edges.count - 1;
  if (!target->is_reached)
    enqueue (paths, to);
  target->is_reached = true;
}

/* The visit FROM goes on to the block at VADDR, with MACHINE.  */
static void
arrive (struct paths *paths, uint32_t from, uint64_t vaddr,
	struct machine machine, enum edge_kind kind)
{
  unsigned count;
  machine_start_block (&machine);
  uint32_t index = find_visit (paths, vaddr, &machine, &count);
  if (index == MAP_ABSENT && count >= VISITS_OF_BLOCK)
    {
      machine_forget_sp (&machine);
      index = find_visit (paths, vaddr, &machine, &count);
    }

  paths->code->budget--;
  if (paths->has_settled)
    {
      if (index != MAP_ABSENT)
	add_edge (paths, from, index, kind);
    }
  else if (index == MAP_ABSENT)
    {
      index = (uint32_t) paths->visits.count;
      VECTOR_ADD (&paths->visits, vaddr, machine,
		  map_get_index (&paths->by_block, vaddr), MAP_ABSENT,
		  MAP_ABSENT, .is_queued = false);
      map_put_index (&paths->by_block, vaddr, index);
      enqueue (paths, index);
    }
  else if (machine_meet (&visit_at (paths, index)->machine, &machine))
    enqueue (paths, index);
}

/* Return the item at *VADDR and move that past it; or MAP_ABSENT at the end of the
   block that starts at START_VADDR.  */
static uint32_t
next_item (struct paths *paths, uint64_t start_vaddr, uint64_t *vaddr)
{
  uint64_t size = map_get (&paths->blocks->instructions, *vaddr);
  if (size == 0
      || (*vaddr != start_vaddr && map_get (&paths->blocks->leaders, *vaddr)))
    return MAP_ABSENT;
  paths->code->budget--;
  *vaddr += size;
  return code_index (paths->code, *vaddr - size);
}

/* Judge the visit INDEX, which ends in CALL with MACHINE.  Return whether to go on
   after it.  */
static bool
judge_call (struct paths *paths, uint32_t index,
	    const struct instruction *call, const struct machine *machine)
{
  struct visit *visit = visit_at (paths, index);
  struct rule rule = { 0 };
  bool is_aligned = machine_is_aligned (machine);
  if (machine_starts_thread (machine))
    return false;
  bool is_sound = is_aligned && machine_rule (machine, &rule);
  visit->verdicts = is_sound ? 0 : REFUTED;
  visit->calls_soundly = is_sound && machine_keeps_registers (machine);

  /* Were the entry a false one and the callee never to return, the next function's
     return would seem to prove it.  */
  uint64_t next_vaddr = call->vaddr + call->size;
  return is_aligned || paths->is_called
	 || (!code_decode (paths->code, next_vaddr).is_nop
	     && (!call->is_direct
		 || survey_returns (paths->code, call->target_vaddr)));
}

/* Return the verdicts on a return by the register LINK.  A function may have found
   its sp in a way that we cannot follow, or have switched stacks.  */
static unsigned
judge_return (const struct paths *paths, const struct machine *machine,
	      unsigned link)
{
  return machine_is_balanced (machine, link)		   ? PROVEN
	 : paths->is_called && !machine_knows_sp (machine) ? 0
							   : REFUTED | ABSURD;
}

/* The visit INDEX ends, with MACHINE, in a jump by the register NUMBER or by a table.
   That may be a tail call, a return, or a switch.  */
static void
jump_indirectly (struct paths *paths, uint32_t index, unsigned number,
		 const struct machine *machine)
{
  struct visit *visit = visit_at (paths, index);
  unsigned link = machine->arch->return_column;
  bool is_balanced = machine_is_balanced (machine, link);

  /* From a false entry every such jump would seem to be a tail call, and every
     function nearby a case of its switch.  */
  if ((number != link && machine_is_balanced (machine, number))
      || (is_balanced
	  && (paths->is_called
	      || !machine_same_frame (&visit->machine, machine))))
    visit->verdicts = PROVEN;
  visit->calls_soundly = paths->code->allows_thunk && is_balanced
			 && machine_keeps_registers (machine);
  if (paths->is_called || !is_balanced)
    arrive (paths, index, DISPATCH, *machine, EDGE_PLAIN);
}

/* Go on from the visit INDEX, whose LAST item has left MACHINE.  */
static void
leave_block (struct paths *paths, uint32_t index, struct code_item last,
	     const struct machine *machine)
{
  const struct instruction *end = &last.instruction;
  uint64_t next_vaddr = end->vaddr + end->size;
  struct visit *visit = visit_at (paths, index);
  visit->verdicts = 0;
  if (machine->has_met_prologue
      || (machine_has_left_frame (machine)
	  && !machine_starts_thread (machine)))
    visit->verdicts = REFUTED | ABSURD;
  else if (end->flow == FLOW_RETURN)
    visit->verdicts = judge_return (paths, machine, last.effect.jump_register);
  else if (end->flow == FLOW_JUMP && !end->is_direct)
    jump_indirectly (paths, index, last.effect.jump_register, machine);
  else if (end->flow == FLOW_CALL)
    {
      if (judge_call (paths, index, end, machine))
	arrive (paths, index, next_vaddr, *machine,
		code_may_start_function (paths->code, next_vaddr)
		    ? EDGE_PAST_END
		    : EDGE_PAST_CALL);
    }
  else
    {
      if (code_jumps (end))
	arrive (paths, index, end->target_vaddr, *machine, EDGE_PLAIN);
      struct machine onward = *machine;
      if (end->flow == FLOW_BRANCH && end->target_vaddr < end->vaddr)
	machine_leave_loop (&onward);
      if (arch_falls_through (end))
	arrive (paths, index, next_vaddr, onward, EDGE_PLAIN);
    }
}

static void
run_visit (struct paths *paths, uint32_t index)
{
  struct code *code = paths->code;
  struct visit *visit = visit_at (paths, index);
  struct machine machine = visit->machine;
  uint64_t vaddr = visit->vaddr;
  if (vaddr == DISPATCH)
    {
      VECTOR_FOREACH (orphan, &paths->blocks->orphans)
	arrive (paths, index, *orphan, machine, EDGE_GUESSED);
      return;
    }

  uint32_t last = MAP_ABSENT;
  for (uint32_t item;
       (item = next_item (paths, visit->vaddr, &vaddr)) != MAP_ABSENT;)
    {
      last = item;
      machine_run (&machine, code, item);
      if (!arch_falls_through (&code->items.items[item].instruction))
	break;
    }
  if (last != MAP_ABSENT)
    {
      leave_block (paths, index, code->items.items[last], &machine);
      return;
    }

  /* A tail call proves as much as a return.  */
  last = code_index (code, vaddr);
  visit->verdicts
      = code->items.items[last].owner == CODE_OTHER_ENTRY
		&& machine_is_balanced (&machine, machine.arch->return_column)
	    ? PROVEN
	    : REFUTED;
}

/* Run the queue's visits, first come first, so that loops settle in few rounds.  */
static bool
run_queue (struct paths *paths)
{
  for (size_t i = 0; i < paths->queue.count; i++)
    {
      if (paths->code->budget <= 0 || paths->visits.count > VISIT_LIMIT)
	return false;
      visit_at (paths, paths->queue.items[i])->is_queued = false;
      run_visit (paths, paths->queue.items[i]);
    }
  paths->queue.count = 0;
  return true;
}

/* Give VERDICT to the visits that have SEED, and to all that lead to one by edges
   up to LAST_KIND.  Those that have BARRIER are left out.  */
static void
spread_back (struct paths *paths, enum verdict seed, enum verdict verdict,
	     enum edge_kind last_kind, enum verdict barrier)
{
  for (uint32_t i = 0; i < paths->visits.count; i++)
    if ((visit_at (paths, i)->verdicts & seed) != 0)
      {
	visit_at (paths, i)->verdicts |= verdict;
	VECTOR_PUSH (&paths->queue, i);
      }
  while (paths->queue.count != 0)
    for (uint32_t at
	 = visit_at (paths, paths->queue.items[--paths->queue.count])
	       ->first_in;
	 at != MAP_ABSENT; at = paths->edges.items[at].next_in)
      {
	const struct edge *edge = &paths->edges.items[at];
	struct visit *source = visit_at (paths, edge->from);
	if ((source->verdicts & (barrier | verdict)) != 0
	    || edge->kind > last_kind)
	  continue;
	source->verdicts
	    = verdict == PROVEN ? PROVEN : source->verdicts | verdict;
	VECTOR_PUSH (&paths->queue, edge->from);
      }
}

/* Return whether VISIT is believed if it is come to by an edge of KIND.  */
static bool
is_credible (const struct visit *visit, enum edge_kind kind)
{
  unsigned against = kind == EDGE_PAST_END ? REFUTED | DOUBTED : REFUTED;
  return visit->verdicts == PROVEN
	 || (kind != EDGE_GUESSED && (visit->verdicts & against) == 0);
}

/* Mark the visits that are believed if the entry is, and return whether it is.  */
static bool
spread_belief (struct paths *paths)
{
  struct visit *entry = visit_at (paths, 0);
  bool is_entry = paths->is_called || entry->verdicts == PROVEN;
  if (!is_credible (entry, EDGE_PLAIN))
    return false;
  entry->is_believed = true;
  VECTOR_PUSH (&paths->queue, 0);
  while (paths->queue.count != 0)
    {
      const struct visit *visit
	  = visit_at (paths, paths->queue.items[--paths->queue.count]);
      is_entry |= visit->calls_soundly;
      for (uint32_t at = visit->first_out; at != MAP_ABSENT;
	   at = paths->edges.items[at].next_out)
	{
	  const struct edge *edge = &paths->edges.items[at];
	  struct visit *target = visit_at (paths, edge->to);
	  if (target->is_believed || !is_credible (target, edge->kind))
	    continue;
	  target->is_believed = true;
	  VECTOR_PUSH (&paths->queue, edge->to);
	}
    }
  return is_entry;
}

/* Set *MACHINE to what the best visits from INDEX on agree on, if there are any that
   serve.  */
static bool
agree (const struct paths *paths, uint32_t index, struct machine *machine)
{
  /* Further on there may be another function, whose own entry has not been tried.  */
  const struct code *code = paths->code;
  uint64_t vaddr = visit_at (paths, index)->vaddr;
  bool needs_proof = paths->is_called
			 ? vaddr - code->range.vaddr >= code->range.size
			 : vaddr > code->vaddr;
  int best = 0;
  for (; index != MAP_ABSENT; index = visit_at (paths, index)->other)
    {
      const struct visit *visit = visit_at (paths, index);
      int rank = visit->is_believed ? 1 + (visit->verdicts == PROVEN) : 0;
      if (rank > best)
	*machine = visit->machine;
      else if (rank == best && rank != 0)
	machine_meet (machine, &visit->machine);
      best = MAX (best, rank);
    }
  return best > needs_proof;
}

static void
give_rules (struct paths *paths, uint64_t start_vaddr, struct machine *machine,
	    struct paths_sink sink)
{
  uint64_t vaddr = start_vaddr;
  for (uint32_t item;
       (item = next_item (paths, start_vaddr, &vaddr)) != MAP_ABSENT;)
    {
      /* The rule of a call is also that for its return address.  */
      struct instruction next = paths->code->items.items[item].instruction;
      bool is_call = next.flow == FLOW_CALL;
      struct rule rule = { 0 };
      if (is_call)
	machine_run (machine, paths->code, item);
      if (is_call && machine_starts_thread (machine))
	sink.take (sink.context, next.vaddr, next.size,
		   (struct rule){ .kind = RULE_ROOT });
      else if (machine_rule (machine, &rule))
	sink.take (sink.context, next.vaddr, next.size, rule);
      if (is_call || !arch_falls_through (&next))
	break;
      machine_run (machine, paths->code, item);
    }
}

static bool
solve (struct paths *paths)
{
  struct machine machine;
  machine_enter (&machine, paths->code->binary->arch);
  arrive (paths, MAP_ABSENT, paths->blocks->entry_vaddr, machine, EDGE_PLAIN);
  if (!run_queue (paths))
    return false;

  paths->has_settled = visit_at (paths, 0)->is_reached = true;
  enqueue (paths, 0);
  if (!run_queue (paths))
    return false;
  spread_back (paths, ABSURD, ABSURD, EDGE_PLAIN, ABSURD);
  if (!paths->is_called && (visit_at (paths, 0)->verdicts & ABSURD) != 0)
    return false;
  VECTOR_FOREACH (visit, &paths->visits)
    visit->verdicts &= ~ABSURD;

  /* The dispatch comes last, since it would prove any switch of any function.  */
  spread_back (paths, PROVEN, PROVEN, EDGE_PAST_END, PROVEN);
  spread_back (paths, REFUTED, REFUTED, EDGE_PLAIN, PROVEN);
  spread_back (paths, REFUTED, DOUBTED, EDGE_PAST_CALL, PROVEN);
  spread_back (paths, PROVEN, PROVEN, EDGE_GUESSED, DOUBTED);
  return spread_belief (paths);
}

void
paths_derive (struct code *code, const struct blocks *blocks,
	      struct paths_sink sink)
{
  struct paths paths = { code, blocks, .is_called = code->range.size != 0 };
  struct machine machine;
  if (solve (&paths))
    for (uint32_t i = 0; i < paths.visits.count; i++)
      {
	uint64_t vaddr = visit_at (&paths, i)->vaddr;
	if (map_get_index (&paths.by_block, vaddr) == i
	    && agree (&paths, i, &machine))
	  give_rules (&paths, vaddr, &machine, sink);
      }
  free (paths.visits.items);
  free (paths.queue.items);
  free (paths.edges.items);
  map_clear (&paths.by_block);
}
