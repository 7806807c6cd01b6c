/* Stepping through the kernel's signal frame, without CFI.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/sigframe.h"

/* Move *SLOT, a lower bound, up to the registers of a signal frame.  The frame
   pointer leads to a record just below the interrupted sp, in which the kernel
   repeats two of them.  */
static enum unwind_end
find_signal_registers (const struct state *state, uint64_t *slot)
{
  const struct arch *arch = state->arch;
  uint64_t word = arch->word_size;
  uint64_t record = state->registers[arch->fp];
  uint64_t fp;
  uint64_t link;
  if (!state_has (state, arch->fp))
    return UNWIND_BAD_FRAME;
  if (!state_read (state, record, &fp)
      || !state_read (state, record + word, &link))
    return state_miss (state, record);
  for (uint64_t value; *slot + arch->register_count * word < record
		       && state_read (state, *slot + arch->fp * word, &value);
       *slot += word)
    if (value == fp
	&& state_read (state, *slot + arch->return_column * word, &value)
	&& value == link && state_read (state, *slot + arch->sp * word, &value)
	&& value - record - 2 * word < 2 * word)
      return UNWIND_GO_ON;
  /* The handler runs on a stack of its own.  */
  return UNWIND_NO_STACK;
}

enum unwind_end
sigframe_leave (struct state *state)
{
  const struct arch *arch = state->arch;
  uint64_t slot = state->registers[arch->sp] + arch->signal_registers_offset;
  enum unwind_end end = state->sp_is_guess
			    ? find_signal_registers (state, &slot)
			    : UNWIND_GO_ON;
  if (end != UNWIND_GO_ON)
    return end;
  for (unsigned number = 0; number <= arch->register_count; number++)
    {
      uint64_t at
	  = slot + (uint64_t) arch->signal_index[number] * arch->word_size;
      if (!state_read (state, at,
		       number < arch->register_count
			   ? &state->registers[number]
			   : &state->pc))
	return state_miss (state, at);
    }
  state->valid = UINT32_MAX;
  return UNWIND_GO_ON;
}
