/* The rows of a line table, from its program.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef ELF_LINEROWS_H
#define ELF_LINEROWS_H 1

#include "util/cursor.h"
#include "util/vector.h"

/* libdw takes five times as long for this, and sorts all sequences together.  The linker
   leaves those of discarded code at address zero, from where they reach into the code of a
   PIE.  */

struct line_row
{
  uint64_t vaddr;
  uint32_t file;
  uint32_t line;
  uint32_t discriminator;
};

/* The code from START to END has the COUNT rows from FIRST on.  */
struct line_sequence
{
  uint64_t start;
  uint64_t end;
  uint32_t first;
  uint32_t count;
};

/* All zeros is empty.  Release it with linerows_clear.  */
struct linerows
{
  VECTOR (struct line_row) rows;
  VECTOR (struct line_sequence) sequences;
};

/* What the start of a table says of its program.  */
struct line_header
{
  /* The width of its offsets, and where in the section its length ends.  */
  unsigned offset_size;
  size_t length_end;
  uint8_t instruction_size;
  int8_t line_base;
  uint8_t line_range;
  uint8_t opcode_base;
  /* How many operands each opcode from 1 on has.  */
  const unsigned char *operands;
  /* The section, at the program's start and cut at its end.  */
  struct cursor program;
};

/* Fill *HEADER from the table at OFFSET in SECTION, and the empty ROWS from that.  Both return
   false for damage.  */
extern bool linerows_header (struct cursor section, uint64_t offset,
			     struct line_header *header);
extern bool linerows_read (struct linerows *rows,
			   const struct line_header *header);

/* Return the row that covers VADDR, or NULL.  */
extern const struct line_row *linerows_find (const struct linerows *rows,
					     uint64_t vaddr);

extern void linerows_clear (struct linerows *rows);

#endif
