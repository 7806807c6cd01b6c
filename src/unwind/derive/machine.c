/* Running instructions on values that are known only by their origin.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "unwind/derive/machine.h"

#include "unwind/derive/survey.h"

#define WORD 8
#define CALL_ALIGNMENT 16

enum origin
{
  ORIGIN_UNKNOWN,
  ORIGIN_ZERO,
  /* What a call leaves in the link register.  */
  ORIGIN_LINK,
  /* What sp was at the start of the block, if that is no known distance from the
     CFA.  */
  ORIGIN_BLOCK,
  /* Plus a register's number: what that held at the entry.  */
  ORIGIN_ENTRY,
  /* Plus the index of an instruction: an address on the stack that it made, by
     aligning or by an amount that varies.  */
  ORIGIN_MADE = ORIGIN_ENTRY + ARCH_REGISTERS
};

static const struct value unknown = { ORIGIN_UNKNOWN, 0 };

static struct value
at_entry (unsigned number)
{
  return (struct value){ ORIGIN_ENTRY + number, 0 };
}

static bool
is_same (struct value a, struct value b)
{
  return a.origin == b.origin && a.offset == b.offset;
}

static struct value
plus (struct value value, int64_t amount)
{
  int64_t offset = value.offset + amount;
  return value.origin != ORIGIN_UNKNOWN && offset > -INT32_MAX / 2
		 && offset < INT32_MAX / 2
	     ? (struct value){ value.origin, (int32_t) offset }
	     : unknown;
}

/* Return whether VALUE is a known distance from the CFA.  */
static bool
is_anchor (const struct machine *machine, struct value value)
{
  return value.origin == at_entry (machine->arch->sp).origin;
}

static bool
is_on_stack (const struct machine *machine, struct value value)
{
  return is_anchor (machine, value) || value.origin == ORIGIN_BLOCK
	 || value.origin >= ORIGIN_MADE;
}

/* Return how far VALUE, an anchor, is below the CFA.  */
static int32_t
below_cfa (const struct machine *machine, struct value value)
{
  return (machine->arch->has_link_register ? 0 : WORD) - value.offset;
}

static struct value
load (const struct machine *machine, struct value address)
{
  for (unsigned i = 0; i < machine->slot_count; i++)
    if (is_same (machine->slots[i].address, address))
      return machine->slots[i].content;
  return unknown;
}

/* Forget the slots from LOW to below HIGH, counted from ORIGIN.  */
static void
drop_slots (struct machine *machine, uint32_t origin, int64_t low,
	    int64_t high)
{
  unsigned kept = 0;
  for (unsigned i = 0; i < machine->slot_count; i++)
    {
      struct value address = machine->slots[i].address;
      if (address.origin != origin || address.offset < low
	  || address.offset >= high)
	machine->slots[kept++] = machine->slots[i];
    }
  machine->slot_count = kept;
}

/* Only what the caller needs is kept, and the way back from a realigned stack.  No
   store that we cannot place is taken to overwrite those.  */
static void
store (struct machine *machine, struct value address, struct value content)
{
  const struct arch *arch = machine->arch;
  machine->has_met_prologue |= content.origin == ORIGIN_LINK;
  if (!is_on_stack (machine, address))
    return;
  drop_slots (machine, address.origin, address.offset, address.offset + 1);

  uint32_t number = content.origin - ORIGIN_ENTRY;
  uint32_t needed = arch->callee_saved | 1U << arch->return_column;
  if (machine->slot_count < MACHINE_SLOTS
      && (is_anchor (machine, content)
	      ? !is_anchor (machine, address)
	      : number < ARCH_REGISTERS && content.offset == 0
		    && (needed >> number & 1) != 0))
    machine->slots[machine->slot_count++] = (struct slot){ address, content };
}

/* Return ORIGIN, as that of a new value.  What had it before is forgotten.  */
static struct value
renew (struct machine *machine, uint32_t origin)
{
  drop_slots (machine, origin, INT32_MIN, INT32_MAX);
  for (unsigned i = 0; i < EFFECT_REGISTERS; i++)
    if (machine->registers[i].origin == origin)
      machine->registers[i] = unknown;
  return (struct value){ origin, 0 };
}

static struct value
make_address (struct machine *machine, uint32_t index)
{
  return renew (machine, ORIGIN_MADE + index);
}

static void
assign (struct machine *machine, unsigned number, struct value value,
	uint32_t index)
{
  struct value *reg = &machine->registers[number];
  if (number == EFFECT_ZERO || number == EFFECT_UNKNOWN)
    return;
  if (number == machine->arch->sp && !is_on_stack (machine, value))
    value = make_address (machine, index);
  else if (number == machine->arch->sp
	   && (value.origin != reg->origin || value.offset > reg->offset))
    drop_slots (machine, value.origin, INT32_MIN, value.offset);
  *reg = value;
}

/* Give the register NUMBER a value that is computed from its old one.  */
static void
alter (struct machine *machine, unsigned number, uint32_t index)
{
  assign (machine, number,
	  is_on_stack (machine, machine->registers[number])
	      ? make_address (machine, index)
	      : unknown,
	  index);
}

void
machine_forget_sp (struct machine *machine)
{
  struct value sp = renew (machine, ORIGIN_BLOCK);
  machine->registers[machine->arch->sp] = sp;
}

static void
rebase (struct value *value, struct value sp)
{
  if (value->origin == sp.origin)
    *value = plus ((struct value){ ORIGIN_BLOCK, value->offset }, -sp.offset);
}

void
machine_start_block (struct machine *machine)
{
  struct value sp = machine->registers[machine->arch->sp];
  machine->compared = 0;
  if (is_anchor (machine, sp))
    return;
  if (sp.origin != ORIGIN_BLOCK)
    renew (machine, ORIGIN_BLOCK);
  for (unsigned i = 0; i < ARCH_REGISTERS; i++)
    rebase (&machine->registers[i], sp);
  for (unsigned i = 0; i < machine->slot_count; i++)
    rebase (&machine->slots[i].address, sp);
}

void
machine_enter (struct machine *machine, const struct arch *arch)
{
  *machine = (struct machine){ .arch = arch };
  for (unsigned number = 0; number < arch->register_count; number++)
    machine->registers[number] = at_entry (number);
  machine->registers[EFFECT_ZERO].origin = ORIGIN_ZERO;
  if (!arch->has_link_register)
    store (machine, at_entry (arch->sp), at_entry (arch->return_column));
}

static void
operate (struct machine *machine, struct operation operation, uint32_t index)
{
  struct value base
      = plus (machine->registers[operation.base], operation.amount);
  struct value other = machine->registers[operation.index];
  int64_t sign = operation.kind == OPERATION_SUBTRACT ? -1 : 1;
  if (operation.kind == OPERATION_STORE)
    store (machine, base, machine->registers[operation.reg]);
  else if (operation.kind == OPERATION_LOAD)
    assign (machine, operation.reg, load (machine, base), index);
  else if (other.origin == ORIGIN_ZERO)
    assign (machine, operation.reg, plus (base, sign * other.offset), index);
  else
    assign (machine, operation.reg,
	    is_on_stack (machine, base) ? make_address (machine, index)
					: unknown,
	    index);
}

/* Compiled code reads no other register that CALL may have changed, but assembly keeps
   its return address and its old sp in them around its own subroutines.  */
static void
return_from (struct machine *machine, struct code *code,
	     struct instruction call)
{
  const struct arch *arch = machine->arch;
  uint32_t anchors = 0;
  for (unsigned number = 0; number < ARCH_REGISTERS; number++)
    anchors |= (uint32_t) is_anchor (machine, machine->registers[number])
	       << number;
  uint32_t preserved = arch->callee_saved | 1U << arch->sp;
  uint32_t lost = (anchors | arch->results) & ~preserved;
  if (anchors != 0 && (anchors & (1U << arch->sp | 1U << arch->fp)) == 0
      && (anchors & lost) != 0 && call.is_direct)
    lost &= ~anchors | survey_clobbers (code, call.target_vaddr);

  for (; lost != 0; lost &= lost - 1)
    machine->registers[__builtin_ctz (lost)] = unknown;
  if (arch->has_link_register)
    machine->registers[arch->return_column] = (struct value){ ORIGIN_LINK, 0 };
}

void
machine_run (struct machine *machine, struct code *code, uint32_t index)
{
  const struct effect *effect = code_effect (code, index);
  struct instruction instruction = code->items.items[index].instruction;
  for (unsigned i = 0; i < effect->count; i++)
    operate (machine, effect->operations[i], index);
  for (uint32_t rest = effect->clobbered; rest != 0; rest &= rest - 1)
    alter (machine, (unsigned) __builtin_ctz (rest), index);
  if (instruction.flow != FLOW_BRANCH)
    machine->compared = effect->compared;
  machine->has_made_system_call |= instruction.is_system_call;
  if (instruction.flow == FLOW_CALL)
    return_from (machine, code, instruction);
}

void
machine_leave_loop (struct machine *machine)
{
  struct value limit
      = machine->compared != 0
	    ? machine->registers[__builtin_ctz (machine->compared)]
	    : unknown;
  if (is_on_stack (machine, limit))
    machine->registers[machine->arch->sp] = limit;
}

bool
machine_meet (struct machine *machine, const struct machine *other)
{
  bool has_changed
      = machine->has_made_system_call > other->has_made_system_call;
  machine->has_made_system_call &= other->has_made_system_call;
  for (unsigned i = 0; i < ARCH_REGISTERS; i++)
    if (!is_same (machine->registers[i], other->registers[i])
	&& machine->registers[i].origin != ORIGIN_UNKNOWN)
      {
	machine->registers[i] = unknown;
	has_changed = true;
      }

  unsigned kept = 0;
  for (unsigned i = 0; i < machine->slot_count; i++)
    if (is_same (load (other, machine->slots[i].address),
		 machine->slots[i].content))
      machine->slots[kept++] = machine->slots[i];
  has_changed |= kept != machine->slot_count;
  machine->slot_count = kept;
  return has_changed;
}

/* Return whether the frame pointer leads to the caller's, and to the return
   address.  */
static bool
has_record (const struct machine *machine)
{
  const struct arch *arch = machine->arch;
  struct value fp = machine->registers[arch->fp];
  return is_same (load (machine, fp), at_entry (arch->fp))
	 && is_same (load (machine, plus (fp, WORD)),
		     at_entry (arch->return_column));
}

bool
machine_same_frame (const struct machine *a, const struct machine *b)
{
  unsigned sp = a->arch->sp;
  unsigned fp = a->arch->fp;
  return is_same (a->registers[sp], b->registers[sp])
	 && has_record (a) == has_record (b)
	 && (!has_record (a) || is_same (a->registers[fp], b->registers[fp]));
}

bool
machine_has_left_frame (const struct machine *machine)
{
  struct value sp = machine->registers[machine->arch->sp];
  return is_anchor (machine, sp) && sp.offset > 0;
}

bool
machine_is_balanced (const struct machine *machine, unsigned link)
{
  const struct arch *arch = machine->arch;
  struct value sp = machine->registers[arch->sp];

  /* The frame of another function may be as large, but hold other registers.  */
  for (uint32_t rest = arch->callee_saved; rest != 0; rest &= rest - 1)
    {
      unsigned number = (unsigned) __builtin_ctz (rest);
      struct value value = machine->registers[number];
      uint32_t source = value.origin - ORIGIN_ENTRY;
      if (source < ARCH_REGISTERS && source != number
	  && (arch->callee_saved >> source & 1) != 0)
	return false;
    }
  return is_same (sp, at_entry (arch->sp))
	 && is_same (arch->has_link_register ? machine->registers[link]
					     : load (machine, sp),
		     at_entry (arch->return_column));
}

bool
machine_starts_thread (const struct machine *machine)
{
  const struct arch *arch = machine->arch;
  struct value zero = { ORIGIN_ZERO, 0 };
  return machine->has_made_system_call
	 && (machine_has_left_frame (machine)
	     || (is_same (machine->registers[arch->fp], zero)
		 && !machine_keeps_registers (machine)));
}

bool
machine_knows_sp (const struct machine *machine)
{
  return is_anchor (machine, machine->registers[machine->arch->sp]);
}

bool
machine_is_aligned (const struct machine *machine)
{
  struct value sp = machine->registers[machine->arch->sp];
  return !is_anchor (machine, sp)
	 || below_cfa (machine, sp) % CALL_ALIGNMENT == 0;
}

bool
machine_keeps_registers (const struct machine *machine)
{
  const struct arch *arch = machine->arch;
  uint32_t lost = arch->callee_saved | 1U << arch->return_column;
  for (unsigned i = 0; i < ARCH_REGISTERS + machine->slot_count; i++)
    {
      struct value value = i < ARCH_REGISTERS
			       ? machine->registers[i]
			       : machine->slots[i - ARCH_REGISTERS].content;
      if (value.origin - ORIGIN_ENTRY < ARCH_REGISTERS && value.offset == 0)
	lost &= ~(1U << (value.origin - ORIGIN_ENTRY));
    }
  return lost == 0;
}

/* Return the register with the highest value of this ORIGIN among the set of
   NUMBERS, or ARCH_REGISTERS.  The old sp lies above all local variables.  */
static unsigned
highest_register (const struct machine *machine, uint32_t origin,
		  uint32_t numbers)
{
  unsigned best = ARCH_REGISTERS;
  for (unsigned i = 0; i < ARCH_REGISTERS; i++)
    if ((numbers >> i & 1) != 0 && machine->registers[i].origin == origin
	&& (best == ARCH_REGISTERS
	    || machine->registers[i].offset > machine->registers[best].offset))
      best = i;
  return best;
}

static bool
add_cfa_register (const struct machine *machine, uint32_t numbers,
		  struct rule *rule)
{
  unsigned number = highest_register (
      machine, at_entry (machine->arch->sp).origin, numbers);
  if (number == ARCH_REGISTERS)
    return false;
  rule->cfa_register = (uint8_t) number;
  rule->cfa_offset = below_cfa (machine, machine->registers[number]);
  return true;
}

static bool
add_cfa_slot (const struct machine *machine, struct rule *rule)
{
  const struct arch *arch = machine->arch;
  for (unsigned i = 0; i < machine->slot_count; i++)
    {
      const struct slot *slot = &machine->slots[i];
      uint32_t origin = slot->address.origin;
      unsigned number
	  = machine->registers[arch->sp].origin == origin
		? arch->sp
		: highest_register (machine, origin, arch->callee_saved);
      if (is_anchor (machine, slot->content) && number != ARCH_REGISTERS)
	{
	  rule->is_cfa_in_slot = true;
	  rule->cfa_register = (uint8_t) number;
	  rule->cfa_slot
	      = slot->address.offset - machine->registers[number].offset;
	  rule->cfa_offset = below_cfa (machine, slot->content);
	  return true;
	}
    }
  return false;
}

/* Set *OFFSET to where from the CFA the entry's value of the register NUMBER is
   saved.  What lies below sp is not copied, and does not count.  */
static bool
find_saved (const struct machine *machine, unsigned number, int32_t *offset)
{
  struct value sp = machine->registers[machine->arch->sp];
  for (unsigned i = 0; i < machine->slot_count; i++)
    {
      const struct slot *slot = &machine->slots[i];
      *offset = -below_cfa (machine, slot->address);
      if (is_same (slot->content, at_entry (number))
	  && is_anchor (machine, slot->address)
	  && (!is_anchor (machine, sp) || slot->address.offset >= sp.offset))
	return true;
    }
  return false;
}

static bool
add_return_address (const struct machine *machine, struct rule *rule)
{
  const struct arch *arch = machine->arch;
  rule->return_register = RULE_IN_MEMORY;
  if (find_saved (machine, arch->return_column, &rule->return_offset))
    return true;
  rule->return_offset = 0;
  for (unsigned i = arch->register_count; i-- > 0;)
    if (is_same (machine->registers[i], at_entry (arch->return_column)))
      {
	rule->return_register = (uint8_t) i;
	return true;
      }
  return false;
}

bool
machine_rule (const struct machine *machine, struct rule *rule)
{
  const struct arch *arch = machine->arch;
  uint32_t sp = 1U << arch->sp;
  uint32_t fp = 1U << arch->fp;
  for (unsigned number = 0; number < arch->register_count; number++)
    {
      int32_t offset;
      if ((arch->callee_saved >> number & 1) != 0
	  && find_saved (machine, number, &offset)
	  && offset == (int16_t) offset)
	{
	  rule->saved_registers[rule->saved_count] = (uint8_t) number;
	  rule->saved_offsets[rule->saved_count++] = (int16_t) offset;
	}
      else if (number != arch->sp && number != arch->return_column
	       && is_same (machine->registers[number], at_entry (number)))
	rule->kept |= 1U << number;
    }

  rule->kind = RULE_DERIVED;
  rule->has_record = has_record (machine);
  return add_return_address (machine, rule)
	 && (add_cfa_register (machine, sp, rule)
	     || (rule->has_record && add_cfa_register (machine, fp, rule))
	     || add_cfa_slot (machine, rule)
	     || add_cfa_register (machine, arch->callee_saved, rule)
	     || add_cfa_register (machine, UINT32_MAX, rule));
}
