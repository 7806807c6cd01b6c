/* The bounds-checked reader for all binary input.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/cursor.h"

void
cursor_seek (struct cursor *cursor, uint64_t offset)
{
  cursor->at = 0;
  cursor_take (cursor, offset);
}

/* Read a LEB128 number and say in *BITS how many bits it had.  */
static uint64_t
read_leb (struct cursor *cursor, unsigned *bits)
{
  uint64_t value = 0;
  for (*bits = 7; *bits <= 70; *bits += 7)
    {
      uint8_t byte = cursor_u8 (cursor);
      value |= (uint64_t) (byte & 0x7f) << (*bits - 7);
      if (byte < 0x80)
	return value;
    }
  cursor_take (cursor, UINT64_MAX);
  return 0;
}

uint64_t
cursor_long_uleb (struct cursor *cursor)
{
  unsigned bits;
  return read_leb (cursor, &bits);
}

int64_t
cursor_sleb (struct cursor *cursor)
{
  unsigned bits;
  uint64_t value = read_leb (cursor, &bits);
  if (bits < 64 && (value >> (bits - 1) & 1) != 0)
    value |= UINT64_MAX << bits;
  return (int64_t) value;
}

const char *
cursor_string (struct cursor *cursor)
{
  size_t left = cursor_left (cursor);
  size_t length
      = left != 0 ? strnlen ((const char *) cursor->data + cursor->at, left)
		  : 0;
  const unsigned char *text = cursor_take (cursor, length + 1);
  return text != NULL ? (const char *) text : "";
}
