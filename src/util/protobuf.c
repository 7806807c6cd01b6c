/* The wire format of protocol buffers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/protobuf.h"

#define VARINT_LIMIT 10

bool
protobuf_head (struct cursor *message, struct protobuf_field *field)
{
  if (cursor_left (message) == 0)
    return false;
  uint64_t tag = cursor_uleb (message);
  *field = (struct protobuf_field){ .number = (uint32_t) (tag >> 3),
				    .type = (enum protobuf_type) (tag & 7) };
  message->failed |= field->number == 0 || tag > UINT32_MAX;
  if (field->type == PROTOBUF_VARINT || field->type == PROTOBUF_BYTES)
    field->value = cursor_uleb (message);
  else if (field->type == PROTOBUF_FIXED64 || field->type == PROTOBUF_FIXED32)
    field->value
	= cursor_uint (message, field->type == PROTOBUF_FIXED64 ? 8 : 4);
  else
    cursor_take (message, UINT64_MAX);
  return !message->failed;
}

bool
protobuf_next (struct cursor *message, struct protobuf_field *field)
{
  if (!protobuf_head (message, field))
    return false;
  if (field->type == PROTOBUF_BYTES)
    field->bytes = cursor_over (cursor_take (message, field->value),
				(size_t) field->value, false);
  return !message->failed;
}

static size_t
encode (unsigned char bytes[VARINT_LIMIT], uint64_t value)
{
  size_t size = 0;
  for (; value >= 0x80; value >>= 7)
    bytes[size++] = (unsigned char) (value | 0x80);
  bytes[size] = (unsigned char) value;
  return size + 1;
}

void
protobuf_put_varint (struct buffer *out, uint64_t value)
{
  size_t size = encode (buffer_extend (out, VARINT_LIMIT), value);
  out->size -= VARINT_LIMIT - size;
}

void
protobuf_put_number (struct buffer *out, uint32_t number, uint64_t value)
{
  if (value == 0)
    return;
  protobuf_put_varint (out, (uint64_t) number << 3 | PROTOBUF_VARINT);
  protobuf_put_varint (out, value);
}

size_t
protobuf_open (struct buffer *out, uint32_t number)
{
  protobuf_put_varint (out, (uint64_t) number << 3 | PROTOBUF_BYTES);
  return out->size;
}

void
protobuf_close (struct buffer *out, size_t start)
{
  unsigned char length[VARINT_LIMIT];
  size_t size = out->size - start;
  size_t width = encode (length, size);
  buffer_extend (out, width);
  memmove (out->data + start + width, out->data + start, size);
  memcpy (out->data + start, length, width);
}
