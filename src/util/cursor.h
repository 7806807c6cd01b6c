/* The bounds-checked reader for all binary input.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_CURSOR_H
#define UTIL_CURSOR_H 1

#include "util/system.h"

#define HOST_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* A read past the end gives zeros and sets FAILED for good, so a parser
   may read a whole record and check once.  The bytes are borrowed.  */
struct cursor
{
  const unsigned char *data;
  size_t size;
  size_t at;
  bool big_endian;
  bool failed;
};

static inline struct cursor
cursor_over (const void *data, size_t size, bool big_endian)
{
  return (
      struct cursor){ .data = data, .size = size, .big_endian = big_endian };
}

static inline size_t
cursor_left (const struct cursor *cursor)
{
  return cursor->size - cursor->at;
}

/* Step over SIZE bytes and return them, or NULL if fewer are left.  */
static inline const unsigned char *
cursor_take (struct cursor *cursor, uint64_t size)
{
  if (cursor->failed || size > cursor_left (cursor))
    {
      cursor->failed = true;
      cursor->at = cursor->size;
      return NULL;
    }
  const unsigned char *bytes = cursor->data + cursor->at;
  cursor->at += (size_t) size;
  return bytes;
}

/* Read an unsigned number of WIDTH bytes, from 1 to 8.  */
static inline uint64_t
cursor_uint (struct cursor *cursor, unsigned width)
{
  const unsigned char *bytes = cursor_take (cursor, width);
  uint64_t value = 0;
  if (bytes == NULL)
    return 0;
  memcpy (&value, bytes, width);
  if (cursor->big_endian != HOST_BIG_ENDIAN)
    value = __builtin_bswap64 (value);
  return cursor->big_endian ? value >> (64 - 8 * width) : value;
}

/* The same for a signed one, whose sign is extended.  */
static inline uint64_t
cursor_int (struct cursor *cursor, unsigned width)
{
  uint64_t sign = (uint64_t) 1 << (8 * width - 1);
  return (cursor_uint (cursor, width) ^ sign) - sign;
}

static inline uint8_t
cursor_u8 (struct cursor *cursor)
{
  const unsigned char *byte = cursor_take (cursor, 1);
  return byte != NULL ? *byte : 0;
}

static inline uint16_t
cursor_u16 (struct cursor *cursor)
{
  return (uint16_t) cursor_uint (cursor, 2);
}

static inline uint32_t
cursor_u32 (struct cursor *cursor)
{
  return (uint32_t) cursor_uint (cursor, 4);
}

static inline uint64_t
cursor_u64 (struct cursor *cursor)
{
  return cursor_uint (cursor, 8);
}

/* Go to OFFSET from the start.  */
extern void cursor_seek (struct cursor *cursor, uint64_t offset);

/* Read a LEB128 number, which protocol buffers call a varint.  */
extern uint64_t cursor_leb (struct cursor *cursor, bool is_signed);

static inline int64_t
cursor_sleb (struct cursor *cursor)
{
  return (int64_t) cursor_leb (cursor, true);
}

static inline uint64_t
cursor_uleb (struct cursor *cursor)
{
  if (!cursor->failed && cursor->at < cursor->size
      && cursor->data[cursor->at] < 0x80)
    return cursor->data[cursor->at++];
  return cursor_leb (cursor, false);
}

/* Read a string and its NUL.  Return "" on failure.  */
extern const char *cursor_string (struct cursor *cursor);

#endif
