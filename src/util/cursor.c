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

uint64_t
cursor_leb (struct cursor *cursor, bool is_signed)
{
  uint64_t value = 0;
  for (unsigned bits = 7; bits <= 70; bits += 7)
    {
      uint8_t byte = cursor_u8 (cursor);
      value |= (uint64_t) (byte & 0x7f) << (bits - 7);
      if (byte < 0x80)
	return is_signed && byte >= 0x40 && bits < 64
		   ? value | UINT64_MAX << bits
		   : value;
    }
  cursor_take (cursor, UINT64_MAX);
  return 0;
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
