/* Taking one step through libdwfl.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/step.h"

#include "cfi/cfi.h"

/* A handle knows no process, so it is shown a thread whose pc is the address
   in the file, and is stopped at that thread's second frame.  */
struct step
{
  const struct state *from;
  uint64_t vaddr;
  struct state to;
  unsigned frames_seen;
  /* The highest address that could not be read, or zero.  */
  uint64_t missed;
  bool missed_below;
};

/* The step in progress is kept as the user data of the handle's module.  */
static void **
step_slot (Dwfl *dwfl)
{
  void **slot = NULL;
  dwfl_module_info (dwfl_addrmodule (dwfl, 0), &slot, NULL, NULL, NULL, NULL,
		    NULL, NULL);
  return slot;
}

static pid_t
next_thread (Dwfl *dwfl UNUSED, void *slot UNUSED, void **argument UNUSED)
{
  return 0;
}

static bool
get_thread (Dwfl *dwfl UNUSED, pid_t tid UNUSED, void *slot, void **argument)
{
  *argument = *(void **) slot;
  return true;
}

static bool
read_memory (Dwfl *dwfl UNUSED, Dwarf_Addr address, Dwarf_Word *value,
	     void *slot)
{
  struct step *step = *(void **) slot;
  if (state_read (step->from, address, value))
    return true;
  if (address < step->from->stack_start)
    step->missed_below = true;
  step->missed = MAX (step->missed, address);
  return false;
}

static bool
set_registers (Dwfl_Thread *thread, void *argument)
{
  const struct step *step = argument;
  const struct arch *arch = step->from->arch;
  for (unsigned number = 0; number < arch->register_count; number++)
    if (state_has (step->from, number))
      dwfl_thread_state_registers (thread, (int) number, 1,
				   &step->from->registers[number]);

  /* The CFI of a PLT looks at the low bits of the pc.  */
  if (!arch->has_link_register)
    dwfl_thread_state_registers (thread, (int) arch->return_column, 1,
				 &step->vaddr);
  dwfl_thread_state_register_pc (thread, step->vaddr);
  return true;
}

static int
take_frame (Dwfl_Frame *frame, void *argument)
{
  struct step *step = argument;
  if (step->frames_seen++ == 0)
    return DWARF_CB_OK;

  dwfl_frame_pc (frame, &step->to.pc, NULL);
  for (unsigned number = 0; number < step->to.arch->register_count; number++)
    if (dwfl_frame_reg (frame, number, &step->to.registers[number]) == 0)
      step->to.valid |= 1U << number;
  return DWARF_CB_ABORT;
}

/* Settle which registers of the caller are known, as rule_apply does.  */
static void
merge_registers (const struct rule *rule, struct step *step)
{
  const struct arch *arch = step->to.arch;
  if (rule->is_signal)
    return;
  step->to.valid &= arch->callee_saved | 1U << arch->sp;
  uint32_t unchanged
      = rule->kept
	| (step->missed_below ? arch->callee_saved & ~step->to.valid : 0);
  for (unsigned number = 0; number < arch->register_count; number++)
    if ((unchanged >> number & 1) != 0)
      step->to.registers[number] = step->from->registers[number];
  step->to.valid
      = (step->to.valid & ~unchanged) | (step->from->valid & unchanged);
}

enum unwind_end
step_by_libdwfl (struct binary *binary, uint64_t vaddr,
		 const struct rule *rule, struct state *state)
{
  static const Dwfl_Thread_Callbacks callbacks
      = { .next_thread = next_thread,
	  .get_thread = get_thread,
	  .memory_read = read_memory,
	  .set_initial_registers = set_registers };

  uint64_t cfa;
  if (rule->kind == RULE_SIMPLE ? !rule_cfa (rule, state, &cfa)
				: state->sp_is_guess)
    return UNWIND_BAD_FRAME;
  if (rule->kind == RULE_SIMPLE && state->sp_is_guess
      && rule->cfa_register == state->arch->sp)
    state->registers[state->arch->sp]
	= cfa - (uint64_t) (int64_t) rule->cfa_offset;

  Dwfl *dwfl = cfi_dwfl (binary_cfi (binary));
  void **slot = dwfl != NULL ? step_slot (dwfl) : NULL;
  if (slot == NULL
      || (dwfl_pid (dwfl) < 0
	  && !dwfl_attach_state (dwfl, NULL, 1, &callbacks, slot)))
    return UNWIND_BAD_FRAME;

  struct step step = { .from = state, .vaddr = vaddr, .to = *state };
  step.to.valid = 0;
  *slot = &step;
  dwfl_getthread_frames (dwfl, 1, take_frame, &step);
  *slot = NULL;

  if (step.frames_seen < 2)
    {
      /* libdwfl also stops at a return address of zero.  */
      if (rule->kind == RULE_SIMPLE)
	return rule_apply (rule, state);
      return step.missed != 0 ? state_miss (state, step.missed)
			      : UNWIND_BAD_FRAME;
    }
  merge_registers (rule, &step);
  *state = step.to;
  return state_has (state, state->arch->sp) ? UNWIND_GO_ON : UNWIND_BAD_FRAME;
}
