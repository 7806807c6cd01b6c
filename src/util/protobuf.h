/* The wire format of protocol buffers.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_PROTOBUF_H
#define UTIL_PROTOBUF_H 1

#include "util/buffer.h"
#include "util/cursor.h"

/* The most bytes that come before the contents of a field.  */
#define PROTOBUF_HEAD_LIMIT 20

enum protobuf_type
{
  PROTOBUF_VARINT = 0,
  PROTOBUF_FIXED64 = 1,
  PROTOBUF_BYTES = 2,
  PROTOBUF_FIXED32 = 5
};

struct protobuf_field
{
  uint32_t number;
  enum protobuf_type type;
  /* For PROTOBUF_BYTES, their count.  */
  uint64_t value;
  /* Borrowed from the message; empty for the other types.  */
  struct cursor bytes;
};

/* Read the next field of MESSAGE, all but its BYTES.  Return false at the end,
   or with MESSAGE failed if what follows is no field.  */
extern bool protobuf_head (struct cursor *message,
			   struct protobuf_field *field);

/* The same for the whole field.  */
extern bool protobuf_next (struct cursor *message,
			   struct protobuf_field *field);

extern void protobuf_put_varint (struct buffer *out, uint64_t value);

/* Append the field NUMBER, unless VALUE is zero, which is what absence means.  */
extern void protobuf_put_number (struct buffer *out, uint32_t number,
				 uint64_t value);

/* Start the field NUMBER, whose contents are all that is appended until the
   result is passed to protobuf_close.  */
extern size_t protobuf_open (struct buffer *out, uint32_t number);
extern void protobuf_close (struct buffer *out, size_t start);

#endif
