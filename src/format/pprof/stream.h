/* The outermost fields of a pprof file, inflated one at a time.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_PPROF_STREAM_H
#define FORMAT_PPROF_STREAM_H 1

#include <zlib.h>

#include "util/failure.h"
#include "util/protobuf.h"

/* The most bytes in one name, stack or other field.  */
#define PPROF_FIELD_LIMIT ((size_t) 16 << 20)

/* Samples are most of a file, and this way they are never all in memory.  */
struct pprof_stream
{
  /* Of the file; borrowed.  */
  const char *name;
  struct cursor file;
  bool is_zipped;
  z_stream zip;
  bool has_ended;
  bool has_failed;
  /* What has been inflated, how much of that has been read, and how much came
     before it.  */
  struct buffer window;
  size_t used;
  uint64_t passed;
};

static inline bool
pprof_stream_is_zipped (const unsigned char *bytes, size_t size)
{
  return size >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b;
}

/* Start on the SIZE BYTES, gzipped or not, of the file called NAME.  */
extern void pprof_stream_begin (struct pprof_stream *stream,
				const unsigned char *bytes, size_t size,
				const char *name);
extern void pprof_stream_end (struct pprof_stream *stream);

/* Read a FIELD, which lasts until the next call.  Return false at the end, or
   with HAS_FAILED and WHY set.  */
extern bool pprof_stream_next (struct pprof_stream *stream,
			       struct protobuf_field *field,
			       struct failure *why);

/* Set WHY to say that the file called NAME is damaged, because of CAUSE.  */
extern void pprof_stream_damaged (const char *name, const char *cause,
				  struct failure *why);

#endif
