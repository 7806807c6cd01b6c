/* Where the function around an address may start, if no symbol says.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/entries.h"

#include "unwind/derive/machine.h"

/* How far back we look at first, and at last.  */
#define FIRST_REACH 2048
#define LAST_REACH (128 << 10)

/* On x86, a sweep may take so long to fall into step with the instructions.  */
#define UNSURE_SIZE 128

/* How many of the places that were passed over are tried before looking further.  */
#define SECOND_CHANCES 8

#define FUNCTION_ALIGNMENT 16
#define TRIAL_STEPS 100

/* A place that the instruction before may not lead to.  */
struct boundary
{
  uint64_t vaddr;
  enum
  {
    AFTER_END,
    AFTER_CALL,
    /* That may follow data, which looked like code.  */
    AFTER_PADDING
  } kind;
};

struct sweep
{
  VECTOR (struct boundary) boundaries;
  /* Where conditional branches lead forward to.  */
  struct map targets;
};

static void
sweep_clear (struct sweep *sweep)
{
  free (sweep->boundaries.items);
  map_clear (&sweep->targets);
}

static void
sweep_code (struct sweep *sweep, struct code *code, uint64_t vaddr,
	    uint64_t end_vaddr)
{
  /* Whether padding here would have no boundary before it.  */
  bool is_in_code = false;
  for (struct instruction last = { .is_trap = true }; vaddr <= end_vaddr;
       vaddr += last.size)
    {
      struct instruction next = code_decode (code, vaddr);
      if (!next.is_trap && !arch_falls_through (&last))
	VECTOR_ADD (&sweep->boundaries, vaddr, AFTER_END);
      else if (!next.is_trap && last.flow == FLOW_CALL)
	VECTOR_ADD (&sweep->boundaries, vaddr, AFTER_CALL);
      else if (!next.is_trap && !next.is_nop && last.is_nop && is_in_code)
	VECTOR_ADD (&sweep->boundaries, vaddr, AFTER_PADDING);
      if (!next.is_nop)
	is_in_code = arch_falls_through (&next) && next.flow != FLOW_CALL;
      if (next.flow == FLOW_BRANCH && next.target_vaddr > vaddr)
	*map_at (&sweep->targets, next.target_vaddr) = true;
      last = next;
      code->budget -= vaddr % 4 == 0;
    }
}

/* Return whether one path from VADDR starts as a function does that keeps to the
   ABI.  The middle of a function seldom does for long.  */
static bool
keeps_to_abi (struct code *code, uint64_t vaddr)
{
  struct machine machine;
  machine_enter (&machine, code->binary->arch);
  for (unsigned i = 0; i < TRIAL_STEPS; i++, code->budget--)
    {
      uint32_t index = code_index (code, vaddr);
      struct instruction next = code->items.items[index].instruction;
      machine_run (&machine, code, index);
      if (!machine_keeps_registers (&machine)
	  || machine_has_left_frame (&machine))
	return false;
      if (next.flow == FLOW_CALL)
	return machine_is_aligned (&machine);
      if (!arch_falls_through (&next) && !next.is_direct)
	break;
      vaddr = next.flow == FLOW_JUMP ? next.target_vaddr : vaddr + next.size;
    }
  return true;
}

/* Most calls return, and a function is seldom branched to.  */
static bool
is_likely (struct code *code, const struct sweep *sweep,
	   const struct boundary *boundary, uint64_t first_vaddr)
{
  return map_get (&sweep->targets, first_vaddr) == 0
	 && (boundary->kind == AFTER_END
	     || (boundary->kind == AFTER_CALL
		 && boundary->vaddr % FUNCTION_ALIGNMENT == 0)
	     || code_may_start_function (code, boundary->vaddr))
	 && keeps_to_abi (code, first_vaddr);
}

struct hunt
{
  struct code *code;
  enum entries_result (*attempt) (void *context, uint64_t entry_vaddr);
  void *context;
  /* The lowest boundary so far, and the first place that was likely, or zero.  */
  uint64_t tried_vaddr;
  uint64_t nearest_vaddr;
  /* Whether we have come to a function that surely starts, and whether that may lead
     to the address.  */
  bool has_ended;
  bool is_claimed;
};

/* Try the boundaries of SWEEP from the last down to LOW_VADDR.  */
static bool
try_boundaries (struct hunt *hunt, const struct sweep *sweep,
		uint64_t low_vaddr)
{
  struct code *code = hunt->code;
  uint64_t passed[SECOND_CHANCES];
  size_t passed_count = 0;
  for (size_t i = sweep->boundaries.count;
       i-- > 0 && sweep->boundaries.items[i].vaddr >= low_vaddr
       && !hunt->has_ended && code->budget > 0;)
    {
      const struct boundary *boundary = &sweep->boundaries.items[i];
      if (boundary->vaddr >= hunt->tried_vaddr)
	continue;
      hunt->tried_vaddr = boundary->vaddr;
      uint64_t vaddr = code_skip_padding (code, boundary->vaddr, code->vaddr);
      uint32_t first = code_index (code, vaddr);
      if (code->items.items[first].owner != CODE_OPEN)
	hunt->has_ended = true;
      else if (is_likely (code, sweep, boundary, vaddr))
	{
	  enum entries_result result = hunt->attempt (hunt->context, vaddr);
	  if (result == ENTRIES_FOUND)
	    return true;
	  hunt->nearest_vaddr = hunt->nearest_vaddr ?: vaddr;
	  hunt->has_ended
	      = boundary->kind != AFTER_CALL && code_lowers_sp (code, vaddr);
	  hunt->is_claimed = hunt->has_ended && result == ENTRIES_UNPROVEN;
	}
      else if (passed_count < SECOND_CHANCES
	       && boundary->kind != AFTER_PADDING)
	passed[passed_count++] = vaddr;
    }
  for (size_t i = 0; i < passed_count; i++)
    if (hunt->attempt (hunt->context, passed[i]) == ENTRIES_FOUND)
      return true;
  return false;
}

bool
entries_try (struct code *code,
	     enum entries_result (*attempt) (void *context,
					     uint64_t entry_vaddr),
	     void *context)
{
  uint64_t vaddr = code->vaddr;
  const struct segment *segment = binary_segment (code->binary, vaddr);
  struct hunt hunt = { code, attempt, context, .tried_vaddr = vaddr + 1,
		       .has_ended = segment == NULL };
  for (uint64_t reach = FIRST_REACH;
       !hunt.has_ended && reach <= LAST_REACH && code->budget > 0; reach *= 8)
    {
      AUTO (sweep_clear) struct sweep sweep = { 0 };
      bool is_all = vaddr - segment->vaddr <= reach;
      uint64_t start_vaddr
	  = is_all ? segment->vaddr : (vaddr - reach) & ~(uint64_t) 3;
      sweep_code (&sweep, code, start_vaddr, vaddr);
      if (try_boundaries (&hunt, &sweep,
			  start_vaddr + (is_all ? 0 : UNSURE_SIZE)))
	return true;
      hunt.has_ended |= is_all;
    }

  /* A function that only passes on by a pointer looks just like a handler of a
     threaded interpreter, but follows none.  */
  code->allows_thunk = true;
  return hunt.has_ended && !hunt.is_claimed && hunt.nearest_vaddr != 0
	 && attempt (context, hunt.nearest_vaddr) == ENTRIES_FOUND;
}
