/* CPython's tables from instructions to lines.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "runtime/cpython_lines.h"

#include "event/fetch.h"

/* The kinds of entry from 3.11 on.  Those below the first stay on the line.  */
#define ONE_LINE 10
#define NO_COLUMNS 13
#define NO_LOCATION 15

#define STARTS_ENTRY 0x80
#define HAS_MORE 0x40

/* In 3.10.  */
#define NO_LINE (-128)

/* Each pair says how far on the line changes, and by how much.  */
static uint32_t
find_in_lnotab (struct cursor table, uint32_t line, int64_t offset)
{
  while (cursor_left (&table) >= 2 && (offset -= cursor_u8 (&table)) >= 0)
    line += (uint32_t) cursor_int (&table, 1);
  /* The last pair holds to the end, unless the table was cut.  */
  return offset < 0 || table.size < FETCH_LINES_LIMIT ? line : 0;
}

/* Each pair is a run of instructions, and the change of line before it.  */
static uint32_t
find_in_pairs (struct cursor table, uint32_t line, int64_t offset)
{
  while (cursor_left (&table) >= 2)
    {
      offset -= cursor_u8 (&table);
      int64_t change = (int64_t) cursor_int (&table, 1);
      line += change != NO_LINE ? (uint32_t) change : 0;
      if (offset < 0)
	return change != NO_LINE ? line : 0;
    }
  return 0;
}

/* Six bits to a byte, and the sign in the lowest.  */
static uint32_t
read_change (struct cursor *table)
{
  uint32_t value = 0;
  uint32_t byte = HAS_MORE;
  for (unsigned shift = 0; (byte & HAS_MORE) != 0 && shift < 32; shift += 6)
    value |= ((byte = cursor_u8 (table)) & (HAS_MORE - 1)) << shift;
  return (value & 1) != 0 ? -(value >> 1) : value >> 1;
}

static uint32_t
find_in_locations (struct cursor table, uint32_t line, int64_t offset)
{
  while (cursor_left (&table) != 0)
    {
      unsigned byte = cursor_u8 (&table);
      unsigned kind = byte >> 3 & 15;
      if ((byte & STARTS_ENTRY) == 0)
	continue;
      if (kind >= ONE_LINE && kind != NO_LOCATION)
	line += kind < NO_COLUMNS ? kind - ONE_LINE : read_change (&table);
      offset -= (int64_t) 2 * ((byte & 7) + 1);
      if (offset < 0)
	return kind != NO_LOCATION ? line : 0;
    }
  return 0;
}

uint32_t
cpython_lines_find (unsigned minor, struct cursor table, uint32_t first_line,
		    int64_t offset)
{
  if (offset < 0)
    return first_line;
  return (minor <= 9	? find_in_lnotab
	  : minor == 10 ? find_in_pairs
			: find_in_locations) (table, first_line, offset);
}
