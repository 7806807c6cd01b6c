/* Building binary data and text in memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/buffer.h"

void
buffer_zeros (struct buffer *buffer, size_t count)
{
  memset (buffer_extend (buffer, count), 0, count);
}

void
buffer_store (unsigned char *bytes, uint64_t value, unsigned width,
	      bool big_endian)
{
  for (unsigned i = 0; i < width; i++)
    bytes[big_endian ? width - 1 - i : i] = (unsigned char) (value >> 8 * i);
}

void
buffer_uint (struct buffer *buffer, uint64_t value, unsigned width)
{
  buffer_store (buffer_extend (buffer, width), value, width,
		buffer->big_endian);
}

void
buffer_align (struct buffer *buffer, size_t alignment)
{
  buffer_zeros (buffer, (alignment - buffer->size % alignment) % alignment);
}
