/* Telling the entry of a fiber or coroutine from a failure.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

/* A library starts a fiber by a jump, with something of its choice in place of the
   return address: zero, a poison, or the code that cleans up.  */

#include "unwind/fiber.h"

#include "unwind/callsite.h"

/* How far above an entry there must be no return address.  A stack is often
   followed by other data.  */
#define CLEAR_SIZE 1024

/* No code lies below this address, or has a bit from this one up.  */
#define LOWEST_PC 4096
#define PC_BITS 56

/* An address in a mapping that we have missed may be a true return address.  */
static bool
is_stand_in (struct hints *hints, const struct arch *arch, uint64_t word)
{
  uint64_t pc = word & arch->address_mask;
  const struct maps *maps = &hints->process->maps;
  return maps_find (maps, pc) != NULL
	     ? callsite_before (hints, arch, pc).kind == CALL_NONE
	     : pc < LOWEST_PC || word >> PC_BITS != 0;
}

bool
fiber_starts_at (struct hints *hints, const struct frame *frame,
		 const struct rule *rule, const struct state *start)
{
  const struct arch *arch = start->arch;
  struct state state = *start;
  if (frame->method != FRAME_SAMPLED)
    {
      state.registers[arch->sp] = frame->sp;
      state.registers[arch->fp] = frame->fp;
      state.valid = 1U << arch->sp | (frame->fp != 0 ? 1U << arch->fp : 0);
    }
  if (rule_apply_derived (rule, &state) != UNWIND_GO_ON
      || !is_stand_in (hints, arch, state.pc))
    return false;

  /* Were an inner frame a false one, the true callers would lie above.  One stack
     without any settles it for the others.  */
  uint64_t known;
  uint64_t word;
  uint64_t end = state.registers[arch->sp] + CLEAR_SIZE;
  return hint_get (hints, HINT_FIBER_ENTRY, frame->binary, frame->vaddr,
		   &known)
	 || ((!state.stack_is_full || state_read (&state, end, &word))
	     && !callsite_is_on_stack (hints, &state, end)
	     && hint_put (hints, HINT_FIBER_ENTRY, frame->binary, frame->vaddr,
			  true));
}
