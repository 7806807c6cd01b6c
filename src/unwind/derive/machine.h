/* Running instructions on values that are known only by their origin.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UNWIND_DERIVE_MACHINE_H
#define UNWIND_DERIVE_MACHINE_H 1

#include "unwind/derive/code.h"
#include "unwind/rule.h"

#define MACHINE_SLOTS 16

/* What ORIGIN stands for, plus OFFSET.  All zeros is a value that is not known.  */
struct value
{
  uint32_t origin;
  int32_t offset;
};

/* A word of the stack that is worth knowing.  */
struct slot
{
  struct value address;
  struct value content;
};

/* All is in terms of what the registers held at the function's entry.  */
struct machine
{
  const struct arch *arch;
  struct value registers[EFFECT_REGISTERS];
  struct slot slots[MACHINE_SLOTS];
  unsigned slot_count;
  /* The COMPARED of the last instruction that was no branch.  */
  uint32_t compared;
  bool has_made_system_call;
  /* Whether it has saved a link register that a call had spoilt, as a prologue
     does when it is run into.  */
  bool has_met_prologue;
};

/* Set *MACHINE as it is at the entry of a function.  */
extern void machine_enter (struct machine *machine, const struct arch *arch);

/* Run the item INDEX of CODE; a call is taken to return.  */
extern void machine_run (struct machine *machine, struct code *code,
			 uint32_t index);

/* It is leaving a loop.  One that has compared sp with a register has been probing
   the stack, down to there.  */
extern void machine_leave_loop (struct machine *machine);

/* Keep in *MACHINE only what OTHER says too.  Return whether that changed it.  */
extern bool machine_meet (struct machine *machine,
			  const struct machine *other);

/* Count from sp whatever is not known by its distance from the CFA, so that paths
   that have realigned the stack in different ways can meet.  */
extern void machine_start_block (struct machine *machine);

/* Return whether sp is a known distance from the CFA; and have it no longer be.  */
extern bool machine_knows_sp (const struct machine *machine);
extern void machine_forget_sp (struct machine *machine);

/* Return whether A and B have the same sp, and the same frame record or none.  */
extern bool machine_same_frame (const struct machine *a,
				const struct machine *b);

/* Return whether sp is as the ABI wants it at a call, for all we know.  */
extern bool machine_is_aligned (const struct machine *machine);

/* Return whether the return address and all that the ABI has a function preserve are
   still somewhere.  */
extern bool machine_keeps_registers (const struct machine *machine);

/* Return whether all is as a return or a tail call leaves it.  With a link
   register, LINK is the register that is to hold the return address.  */
extern bool machine_is_balanced (const struct machine *machine, unsigned link);

/* Return whether sp has risen above the return address: as in a new thread, or
   on a path that cannot be.  */
extern bool machine_has_left_frame (const struct machine *machine);

/* Return whether it has left a system call as a new thread does, which takes words
   from a stack of its own, or ends the chain of frame pointers.  */
extern bool machine_starts_thread (const struct machine *machine);

/* Fill *RULE, which is all zeros, for MACHINE.  Return false if it has lost the
   CFA or the return address.  */
extern bool machine_rule (const struct machine *machine, struct rule *rule);

#endif
