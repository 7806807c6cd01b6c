/* The outermost fields of a pprof file, inflated one at a time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/stream.h"

#include "format/pprof/schema.h"
#include "util/alloc.h"

#define CHUNK_SIZE ((size_t) 65536)

void
pprof_stream_begin (struct pprof_stream *stream, const unsigned char *bytes,
		    size_t size, const char *name)
{
  *stream = (struct pprof_stream){ .name = name,
				   .file = cursor_over (bytes, size, false),
				   .is_zipped
				   = pprof_stream_is_zipped (bytes, size) };
  if (inflateInit2 (&stream->zip, MAX_WBITS + 16) != Z_OK)
    alloc_failed ();
}

void
pprof_stream_end (struct pprof_stream *stream)
{
  inflateEnd (&stream->zip);
  free (stream->window.data);
}

void
pprof_stream_damaged (const char *name, const char *cause, struct failure *why)
{
  failure_set (why, 0,
	       _ ("'%s' is no pprof file, or a damaged one: %s; copy or "
		  "record it again"),
	       name, cause);
}

static bool
damaged (struct pprof_stream *stream, const char *cause, struct failure *why)
{
  pprof_stream_damaged (stream->name, cause, why);
  stream->has_failed = true;
  return false;
}

static bool
add_chunk (struct pprof_stream *stream, struct failure *why)
{
  struct cursor *file = &stream->file;
  size_t size = MIN (cursor_left (file), CHUNK_SIZE);
  if (!stream->is_zipped)
    {
      if (size != 0)
	buffer_add (&stream->window, cursor_take (file, size), size);
      stream->has_ended = cursor_left (file) == 0;
      return true;
    }

  z_stream *zip = &stream->zip;
  zip->next_in = (Bytef *) file->data + file->at;
  zip->avail_in = (uInt) size;
  zip->next_out = buffer_extend (&stream->window, CHUNK_SIZE);
  zip->avail_out = CHUNK_SIZE;
  int result = inflate (zip, Z_NO_FLUSH);
  stream->window.size -= zip->avail_out;
  file->at += size - zip->avail_in;
  if (result == Z_MEM_ERROR)
    alloc_failed ();
  if (result == Z_BUF_ERROR)
    return damaged (stream, _ ("it is cut short"), why);
  if (result != Z_OK && result != Z_STREAM_END)
    return damaged (stream, _ ("its gzip data are corrupt"), why);

  /* One gzip file may be several, end to end.  */
  if (result == Z_STREAM_END)
    {
      stream->has_ended = cursor_left (file) == 0;
      inflateReset (zip);
    }
  return true;
}

/* Get SIZE unread bytes into the window, or all that are left, and set *REST
   to those that it has.  */
static bool
fill (struct pprof_stream *stream, size_t size, struct cursor *rest,
      struct failure *why)
{
  struct buffer *window = &stream->window;
  while (window->size - stream->used < size && !stream->has_ended)
    {
      if (stream->used != 0)
	memmove (window->data, window->data + stream->used,
		 window->size - stream->used);
      window->size -= stream->used;
      stream->passed += stream->used;
      stream->used = 0;
      if (!add_chunk (stream, why))
	return false;
    }
  *rest = cursor_over (window->data, window->size, false);
  rest->at = stream->used;
  return true;
}

/* Say what is wrong with the head of the next field, which cannot be read.  */
static const char *
fault_of_head (const struct pprof_stream *stream)
{
  unsigned char padded[PROTOBUF_HEAD_LIMIT];
  size_t left = stream->window.size - stream->used;
  memset (padded, 1, sizeof padded);
  memcpy (padded, stream->window.data + stream->used,
	  MIN (left, sizeof padded));
  struct cursor head = cursor_over (padded, sizeof padded, false);
  struct protobuf_field field;
  return protobuf_head (&head, &field) ? _ ("it is cut short")
				       : _ ("a field is malformed");
}

bool
pprof_stream_next (struct pprof_stream *stream, struct protobuf_field *field,
		   struct failure *why)
{
  struct cursor rest;
  if (!fill (stream, PROTOBUF_HEAD_LIMIT, &rest, why))
    return false;
  if (!protobuf_head (&rest, field))
    return rest.failed && damaged (stream, fault_of_head (stream), why);
  stream->used = rest.at;

  uint64_t size = field->type == PROTOBUF_BYTES ? field->value : 0;
  if (size > PPROF_FIELD_LIMIT)
    return damaged (stream, _ ("a field is longer than 16 MiB"), why);
  if (stream->passed + stream->used + size > PPROF_SIZE_LIMIT)
    return damaged (stream, _ ("it inflates to more than 2 GiB"), why);
  if (!fill (stream, (size_t) size, &rest, why))
    return false;
  field->bytes = cursor_over (cursor_take (&rest, size), (size_t) size, false);
  stream->used = rest.at;
  return !rest.failed || damaged (stream, _ ("it is cut short"), why);
}
