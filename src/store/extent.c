/* Dividing code that has neither symbols nor CFI into functions.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* A function may start where the code before does not run on, unless a conditional
   branch leads past that place: those seldom leave their function.  */

#include "store/extent.h"

#include "store/disasm.h"

/* Code is swept a chunk at a time, from a chunk before.  */
#define CHUNK_SIZE 16384
#define EXTENT_LIMIT (4 * CHUNK_SIZE)

#define ALIGNMENT 16

/* A binary's BOUNDARIES has a word for so many bytes, with a bit for each.  */
#define LINE_SIZE 32
#define IS_SWEPT ((uint64_t) 1 << LINE_SIZE)

/* What a sweep knows, as it comes to an instruction.  */
struct sweep
{
  uint64_t boundary_vaddr;
  /* The furthest that a conditional branch has led since then; and from each place
     that one leads to, to the last such branch.  */
  uint64_t branched_vaddr;
  struct map sources;
  enum instruction_flow last_flow;
  bool is_padded;
  /* Whether this block lies apart from the others, as those that abort do.  */
  bool is_apart;
};

/* Move SWEEP past NEXT, which is no padding.  Return whether that is at a boundary.  */
static bool
pass (struct sweep *sweep, const struct instruction *next)
{
  bool is_aligned = next->vaddr % ALIGNMENT == 0;
  bool has_ended = sweep->last_flow == FLOW_JUMP
		   || sweep->last_flow == FLOW_RETURN
		   || (sweep->last_flow == FLOW_CALL
		       && (sweep->is_apart || sweep->is_padded || is_aligned));

  /* Assembly does branch past other functions, to a variant for the CPU.  */
  bool is_boundary = has_ended
		     && (next->vaddr > sweep->branched_vaddr
			 || (sweep->last_flow == FLOW_RETURN && is_aligned
			     && map_get (&sweep->sources, next->vaddr)
				    <= sweep->boundary_vaddr));
  if (is_boundary)
    sweep->boundary_vaddr = sweep->branched_vaddr = next->vaddr;
  if (has_ended)
    sweep->is_apart = !is_boundary;
  if (next->flow == FLOW_BRANCH
      && next->target_vaddr - next->vaddr < CHUNK_SIZE)
    {
      sweep->branched_vaddr = MAX (sweep->branched_vaddr, next->target_vaddr);
      *map_at (&sweep->sources, next->target_vaddr) = next->vaddr + 1;
    }
  sweep->last_flow = next->flow;
  sweep->is_padded = false;
  return is_boundary;
}

/* Mark the boundaries in the chunk at START_VADDR, which DISASM leads up to.  */
static void
mark_boundaries (struct map *lines, const struct disasm *disasm,
		 uint64_t start_vaddr)
{
  struct sweep sweep = { 0 };
  VECTOR_FOREACH (at, &disasm->all)
    if (at->is_trap)
      sweep.last_flow = FLOW_RETURN;
    else if (at->is_nop)
      sweep.is_padded = true;
    else if (pass (&sweep, at) && at->vaddr - start_vaddr < CHUNK_SIZE)
      *map_at (lines, at->vaddr / LINE_SIZE) |= 1U << at->vaddr % LINE_SIZE;
  map_clear (&sweep.sources);
}

/* Return the word for the line of VADDR, which is in SEGMENT.  */
static uint64_t
line_at (struct binary *binary, const struct segment *segment, uint64_t vaddr)
{
  uint64_t start_vaddr = vaddr - vaddr % CHUNK_SIZE;
  if ((map_get (&binary->boundaries, start_vaddr / LINE_SIZE) & IS_SWEPT) == 0)
    {
      AUTO (disasm_clear) struct disasm disasm = { 0 };
      struct failure why;
      uint64_t from_vaddr = start_vaddr > segment->vaddr + CHUNK_SIZE
				? start_vaddr - CHUNK_SIZE
				: segment->vaddr;
      disasm_range (&disasm, binary, from_vaddr,
		    start_vaddr + CHUNK_SIZE + LINE_SIZE - from_vaddr, &why);
      mark_boundaries (&binary->boundaries, &disasm, start_vaddr);
      *map_at (&binary->boundaries, start_vaddr / LINE_SIZE) |= IS_SWEPT;
    }
  return map_get (&binary->boundaries, vaddr / LINE_SIZE);
}

/* Set *FOUND to the nearest boundary from VADDR on, UPWARDS or down, and return true;
   or to where the search ended.  */
static bool
find_boundary (struct binary *binary, const struct segment *segment,
	       uint64_t vaddr, bool upwards, uint64_t *found)
{
  for (int i = 0;
       i < EXTENT_LIMIT / LINE_SIZE && vaddr - segment->vaddr < segment->size;
       i++)
    {
      unsigned at = vaddr % LINE_SIZE;
      uint32_t line = (uint32_t) line_at (binary, segment, vaddr);
      line = upwards ? line >> at : line << (LINE_SIZE - 1 - at);
      if (line != 0)
	{
	  *found = upwards ? vaddr + __builtin_ctz (line)
			   : vaddr - __builtin_clz (line);
	  return true;
	}
      vaddr += upwards ? LINE_SIZE - at : -(uint64_t) at - 1;
    }
  *found = MIN (vaddr, segment->vaddr + segment->size);
  return false;
}

bool
extent_find (struct binary *binary, uint64_t vaddr, struct fde_range *range)
{
  const struct segment *segment = binary_segment (binary, vaddr);
  uint64_t end_vaddr;
  if (segment == NULL
      || !find_boundary (binary, segment, vaddr, false, &range->vaddr))
    return false;
  find_boundary (binary, segment, vaddr + 1, true, &end_vaddr);
  range->size = end_vaddr - range->vaddr;
  return true;
}
