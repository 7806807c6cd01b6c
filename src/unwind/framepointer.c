/* Whether a function without CFI has set the frame pointer.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/framepointer.h"

#include "elf/symbols.h"
#include "unwind/callsite.h"
#include "unwind/hint.h"

/* How far back a prologue is looked for.  */
#define REACH 32768

/* So many equal bytes are padding or a header, between two functions.  Fewer may
   be an operand.  */
#define FILLER_SIZE 12

/* Sets these answers apart from the others in a binary's CALLS.  */
#define FRAME_KEY ((uint64_t) 1 << 63)

static bool
examine_file (struct binary *binary, uint64_t vaddr, bool is_return)
{
  unsigned char code[REACH];
  const struct symbol *symbol = symbols_find (binary, vaddr);
  if (symbol == NULL)
    return false;
  uint64_t size = vaddr + is_return - symbol->vaddr;
  size_t shown = size < sizeof code ? (size_t) size : sizeof code;
  return binary_code (binary, symbol->vaddr, code, shown)
	 && binary->arch->has_set_fp (code, shown, is_return || shown < size);
}

static bool
examine_live_code (const struct tracker *tracker,
		   const struct process *process, const struct state *state)
{
  unsigned char code[REACH];
  const struct mapping *mapping
      = maps_find (&process->maps, state->pc - state->is_return);
  uint64_t into = mapping != NULL ? state->pc - mapping->start_pc : 0;
  size_t size = into < sizeof code ? (size_t) into : sizeof code;
  if (size == 0 || !hint_read (tracker, process, state->pc - size, code, size))
    return false;

  size_t start = size - 1;
  for (size_t run = 1; start > 0 && run < FILLER_SIZE; start--)
    run = code[start - 1] == code[start] ? run + 1 : 1;
  return state->arch->has_set_fp (code + start, size - start,
				  state->is_return);
}

/* What is known of an address.  */
enum evidence
{
  EVIDENCE_UNSOUGHT,
  EVIDENCE_NOT_IN_CODE,
  EVIDENCE_FOUND
};

/* Had the function made no frame, its return address would be nearer than the one
   that the pointer leads to.  */
static bool
may_return_elsewhere (const struct tracker *tracker, struct process *process,
		      const struct state *state, uint64_t return_pc)
{
  const struct arch *arch = state->arch;
  return (arch->has_link_register && !state->is_return
	  && (state->registers[arch->return_column] & arch->address_mask)
		 != return_pc)
	 || callsite_is_on_stack (tracker, process, state,
				  state->registers[arch->fp]);
}

bool
framepointer_is_own (const struct tracker *tracker, struct process *process,
		     struct binary *binary, uint64_t vaddr,
		     const struct state *state, uint64_t return_pc)
{
  uint64_t site = 2 * vaddr + state->is_return;
  struct map *known = binary != NULL ? &binary->calls : &process->hints;
  uint64_t key
      = binary != NULL ? FRAME_KEY | site : hint_key (HINT_HAS_FRAME, site);
  enum evidence evidence = (enum evidence) map_get (known, key);
  if (evidence == EVIDENCE_FOUND)
    return true;

  /* One stack settles it for a call site; code that is sampled may also have been
     jumped to.  But what looks like a return address may be left from an earlier
     call, and then only the prologue can tell.  */
  bool is_plain = !may_return_elsewhere (tracker, process, state, return_pc);
  if (is_plain ? !state->is_return : evidence == EVIDENCE_NOT_IN_CODE)
    return is_plain;
  bool is_own
      = is_plain
	|| (binary != NULL ? examine_file (binary, vaddr, state->is_return)
			   : examine_live_code (tracker, process, state));
  *(binary != NULL ? map_at (known, key)
		   : hint_at (process, HINT_HAS_FRAME, site))
      = is_own ? EVIDENCE_FOUND : EVIDENCE_NOT_IN_CODE;
  return is_own;
}
