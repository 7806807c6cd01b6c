/* The rows of a line table, from its program.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "elf/linerows.h"

#include <dwarf.h>

#include "util/sort.h"

/* How many sequences may lie inside another without hiding it.  */
#define OVERLAP_LIMIT 16

#define LAST_OPCODE 255

struct machine
{
  const struct line_header *header;
  struct cursor program;
  struct linerows *table;
  struct line_row row;
  /* The first row of the sequence in hand.  */
  size_t first;
};

bool
linerows_header (struct cursor section, uint64_t offset,
		 struct line_header *header)
{
  cursor_seek (&section, offset);
  uint64_t length = cursor_u32 (&section);
  header->offset_size = length == UINT32_MAX ? 8 : 4;
  if (header->offset_size == 8)
    length = cursor_u64 (&section);
  if (length > cursor_left (&section))
    return false;
  header->length_end = section.at;
  section.size = section.at + (size_t) length;

  unsigned version = cursor_u16 (&section);
  cursor_take (&section, version >= 5 ? 2 : 0);
  uint64_t header_length = cursor_uint (&section, header->offset_size);
  header->program = section;
  cursor_take (&header->program, header_length);

  header->instruction_size = cursor_u8 (&section);
  cursor_take (&section, version >= 4 ? 2 : 1);
  header->line_base = (int8_t) cursor_u8 (&section);
  header->line_range = cursor_u8 (&section);
  header->opcode_base = cursor_u8 (&section);
  header->operands
      = cursor_take (&section, (uint64_t) header->opcode_base - 1);
  return !section.failed && !header->program.failed && header->line_range != 0;
}

static void
start_sequence (struct machine *machine)
{
  machine->row = (struct line_row){ .file = 1, .line = 1 };
  machine->first = machine->table->rows.count;
}

/* Of the rows at one address, the last has all the code.  */
static inline void
add_row (struct machine *machine)
{
  struct linerows *table = machine->table;
  if (table->rows.count > machine->first
      && table->rows.items[table->rows.count - 1].vaddr == machine->row.vaddr)
    table->rows.count--;
  VECTOR_PUSH (&table->rows, machine->row);
  machine->row.discriminator = 0;
}

static void
end_sequence (struct machine *machine)
{
  struct linerows *table = machine->table;
  size_t count = table->rows.count - machine->first;
  struct line_row *rows
      = count != 0 ? &table->rows.items[machine->first] : NULL;
  if (rows != NULL && rows->vaddr != 0)
    {
      sort_by_key (rows, count, sizeof *rows);
      VECTOR_ADD (&table->sequences, rows->vaddr, machine->row.vaddr,
		  (uint32_t) machine->first, (uint32_t) count);
    }
  else
    table->rows.count = machine->first;
  start_sequence (machine);
}

static void
run_extended (struct machine *machine)
{
  uint64_t size = cursor_uleb (&machine->program);
  struct cursor operation = machine->program;
  if (cursor_take (&machine->program, size) == NULL || size == 0)
    return;
  unsigned opcode = cursor_u8 (&operation);
  if (opcode == DW_LNE_end_sequence)
    end_sequence (machine);
  else if (opcode == DW_LNE_set_discriminator)
    machine->row.discriminator = (uint32_t) cursor_uleb (&operation);
  else if (opcode == DW_LNE_set_address && (size == 5 || size == 9))
    machine->row.vaddr = cursor_uint (&operation, (unsigned) size - 1);
  else
    machine->program.failed |= opcode == DW_LNE_set_address;
}

static inline void
advance (struct machine *machine, uint64_t instructions)
{
  machine->row.vaddr += instructions * machine->header->instruction_size;
}

static inline void
run_standard (struct machine *machine, unsigned opcode)
{
  const struct line_header *header = machine->header;
  struct cursor *program = &machine->program;
  switch (opcode)
    {
    case DW_LNS_copy:
      add_row (machine);
      break;
    case DW_LNS_advance_pc:
      advance (machine, cursor_uleb (program));
      break;
    case DW_LNS_advance_line:
      machine->row.line += (uint32_t) cursor_sleb (program);
      break;
    case DW_LNS_set_file:
      machine->row.file = (uint32_t) cursor_uleb (program);
      break;
    case DW_LNS_const_add_pc:
      advance (machine, (unsigned) (LAST_OPCODE - header->opcode_base)
			    / header->line_range);
      break;
    case DW_LNS_fixed_advance_pc:
      machine->row.vaddr += cursor_u16 (program);
      break;
    default:
      for (unsigned i = 0; i < header->operands[opcode - 1]; i++)
	cursor_uleb (program);
    }
}

bool
linerows_read (struct linerows *rows, const struct line_header *header)
{
  struct machine machine = { header, header->program, .table = rows };
  start_sequence (&machine);
  while (cursor_left (&machine.program) != 0 && !machine.program.failed)
    {
      unsigned opcode = cursor_u8 (&machine.program);
      if (opcode >= header->opcode_base)
	{
	  unsigned special = opcode - header->opcode_base;
	  advance (&machine, special / header->line_range);
	  machine.row.line
	      += (uint32_t) header->line_base + special % header->line_range;
	  add_row (&machine);
	}
      else if (opcode == 0)
	run_extended (&machine);
      else
	run_standard (&machine, opcode);
    }

  /* Some compilers leave the last sequence open.  */
  end_sequence (&machine);
  SORT_VECTOR (&rows->sequences);
  return !machine.program.failed;
}

const struct line_row *
linerows_find (const struct linerows *rows, uint64_t vaddr)
{
  size_t rank = SORT_RANK_IN (&rows->sequences, vaddr);
  for (unsigned tries = 0; tries < OVERLAP_LIMIT && rank != 0; tries++)
    {
      const struct line_sequence *sequence = &rows->sequences.items[--rank];
      const struct line_row *first = &rows->rows.items[sequence->first];
      if (vaddr < sequence->end)
	return first + sort_rank (first, sequence->count, sizeof *first, vaddr)
	       - 1;
    }
  return NULL;
}

void
linerows_clear (struct linerows *rows)
{
  free (rows->rows.items);
  free (rows->sequences.items);
  *rows = (struct linerows){ 0 };
}
