/* The plain rows of call frame information.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cfi/row.h"

#include <dwarf.h>
#include <elf.h>

/* Compilers remember one state at a time.  */
#define REMEMBERED_LIMIT 2

#define OPERAND_MASK 0x3f

struct machine
{
  const struct arch *arch;
  const struct cie *cie;
  struct cursor cursor;
  /* How many bytes lie between the current row's start and the address.  */
  uint64_t distance;
  struct row row;
  struct row initial;
  struct row remembered[REMEMBERED_LIMIT];
  unsigned remembered_count;
};

enum outcome
{
  GO_ON,
  ARRIVED,
  NOT_PLAIN
};

static inline enum outcome
advance (struct machine *machine, uint32_t delta)
{
  uint64_t bytes = delta * machine->cie->code_alignment;
  if (bytes > machine->distance)
    return ARRIVED;
  machine->distance -= bytes;
  return GO_ON;
}

/* The registers past ours hold floating point, which no rule needs.  */
static inline enum outcome
save (struct machine *machine, uint64_t number, uint64_t factored)
{
  int64_t offset
      = (int64_t) (factored * (uint64_t) machine->cie->data_alignment);
  if (number >= ARCH_REGISTERS)
    return GO_ON;
  machine->row.saved |= 1U << number;
  machine->row.offsets[number] = (int16_t) offset;
  return offset == (int16_t) offset ? GO_ON : NOT_PLAIN;
}

static inline enum outcome
restore (struct machine *machine, uint64_t number)
{
  if (number < ARCH_REGISTERS)
    {
      uint32_t bit = 1U << number;
      machine->row.saved
	  = (machine->row.saved & ~bit) | (machine->initial.saved & bit);
      machine->row.offsets[number] = machine->initial.offsets[number];
    }
  return GO_ON;
}

static inline enum outcome
define_cfa (struct machine *machine, uint64_t number, uint64_t offset)
{
  machine->row.cfa_register = (unsigned) number;
  machine->row.cfa_offset = (int32_t) offset;
  return number < ARCH_REGISTERS && offset <= INT32_MAX ? GO_ON : NOT_PLAIN;
}

/* Carry out CODE, an instruction whose operands all follow it.  */
static inline enum outcome
execute (struct machine *machine, uint8_t code)
{
  struct cursor *cursor = &machine->cursor;
  uint64_t number;
  switch (code)
    {
    case DW_CFA_nop:
      return GO_ON;
    case DW_CFA_advance_loc1:
      return advance (machine, cursor_u8 (cursor));
    case DW_CFA_advance_loc2:
      return advance (machine, cursor_u16 (cursor));
    case DW_CFA_advance_loc4:
      return advance (machine, cursor_u32 (cursor));
    case DW_CFA_offset_extended:
      number = cursor_uleb (cursor);
      return save (machine, number, cursor_uleb (cursor));
    case DW_CFA_restore_extended:
      return restore (machine, cursor_uleb (cursor));
    case DW_CFA_def_cfa:
      number = cursor_uleb (cursor);
      return define_cfa (machine, number, cursor_uleb (cursor));
    case DW_CFA_def_cfa_register:
      return define_cfa (machine, cursor_uleb (cursor),
			 (uint64_t) machine->row.cfa_offset);
    case DW_CFA_def_cfa_offset:
      return define_cfa (machine, machine->row.cfa_register,
			 cursor_uleb (cursor));
    case DW_CFA_remember_state:
      if (machine->remembered_count == REMEMBERED_LIMIT)
	return NOT_PLAIN;
      machine->remembered[machine->remembered_count++] = machine->row;
      return GO_ON;
    case DW_CFA_restore_state:
      if (machine->remembered_count == 0)
	return NOT_PLAIN;
      machine->row = machine->remembered[--machine->remembered_count];
      return GO_ON;
    case DW_CFA_GNU_args_size:
      cursor_uleb (cursor);
      return GO_ON;
    case DW_CFA_GNU_window_save:
      /* There it marks a signed return address, and we strip them all.  */
      return machine->arch->machine == EM_AARCH64 ? GO_ON : NOT_PLAIN;
    default:
      return NOT_PLAIN;
    }
}

static enum outcome
run (struct machine *machine, const struct cursor *instructions)
{
  struct cursor *cursor = &machine->cursor;
  enum outcome outcome = GO_ON;
  for (*cursor = *instructions; outcome == GO_ON && cursor_left (cursor) != 0;)
    {
      uint8_t code = cursor_u8 (cursor);
      unsigned operand = code & OPERAND_MASK;
      outcome = code >= DW_CFA_restore ? restore (machine, operand)
		: code >= DW_CFA_offset
		    ? save (machine, operand, cursor_uleb (cursor))
		: code >= DW_CFA_advance_loc ? advance (machine, operand)
					     : execute (machine, code);
    }
  return cursor->failed ? NOT_PLAIN : outcome;
}

bool
row_at (const struct arch *arch, const struct fde *fde, uint64_t vaddr,
	struct row *row)
{
  const struct cie *cie = fde->cie;
  struct machine machine
      = { .arch = arch, .cie = cie, .row.cfa_register = ARCH_REGISTERS };
  if (cie->is_special || cie->return_column != arch->return_column
      || cie->code_alignment > UINT32_MAX
      || run (&machine, &cie->instructions) != GO_ON)
    return false;

  machine.initial = machine.row;
  machine.distance = vaddr - fde->range.vaddr;
  if (run (&machine, &fde->instructions) == NOT_PLAIN)
    return false;
  *row = machine.row;
  return row->cfa_register < ARCH_REGISTERS;
}
