/* Building binary data and text in memory.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_BUFFER_H
#define UTIL_BUFFER_H 1

#include "util/alloc.h"

/* All zeros is an empty, little-endian buffer.  Free DATA to release it.  */
struct buffer
{
  unsigned char *data;
  size_t size;
  size_t capacity;
  bool big_endian;
};

/* Append SIZE bytes for the caller to fill, and return them.  They move
   when the buffer next grows.  */
static inline unsigned char *
buffer_extend (struct buffer *buffer, size_t size)
{
  if (buffer->data == NULL || size > buffer->capacity - buffer->size)
    buffer->data
	= alloc_grow (buffer->data, &buffer->capacity, buffer->size + size, 1);
  buffer->size += size;
  return buffer->data + buffer->size - size;
}

static inline void
buffer_add (struct buffer *buffer, const void *bytes, size_t size)
{
  if (size != 0)
    memcpy (buffer_extend (buffer, size), bytes, size);
}

extern void buffer_zeros (struct buffer *buffer, size_t count);

/* Write the low WIDTH bytes of VALUE over BYTES.  */
extern void buffer_store (unsigned char *bytes, uint64_t value, unsigned width,
			  bool big_endian);

/* Append the low WIDTH bytes of VALUE in the buffer's byte order.  */
extern void buffer_uint (struct buffer *buffer, uint64_t value,
			 unsigned width);

/* Append zeros until the size is a multiple of ALIGNMENT.  */
extern void buffer_align (struct buffer *buffer, size_t alignment);

#endif
