/* A stream that compresses.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "util/gzip.h"

#include <zlib.h>

#include "util/alloc.h"

#define CHUNK_SIZE 65536

struct gzip
{
  z_stream zip;
  FILE *target;
};

static void
compress_input (struct gzip *gzip, int flush)
{
  unsigned char chunk[CHUNK_SIZE];
  do
    {
      gzip->zip.next_out = chunk;
      gzip->zip.avail_out = sizeof chunk;
      deflate (&gzip->zip, flush);
      fwrite (chunk, 1, sizeof chunk - gzip->zip.avail_out, gzip->target);
    }
  while (gzip->zip.avail_out == 0);
}

static ssize_t
write_bytes (void *cookie, const char *bytes, size_t size)
{
  struct gzip *gzip = cookie;
  gzip->zip.next_in = (unsigned char *) bytes;
  gzip->zip.avail_in = (uInt) size;
  compress_input (gzip, Z_NO_FLUSH);
  return (ssize_t) size;
}

static int
finish (void *cookie)
{
  struct gzip *gzip = cookie;
  compress_input (gzip, Z_FINISH);
  deflateEnd (&gzip->zip);
  free (gzip);
  return 0;
}

FILE *
gzip_open (FILE *target)
{
  struct gzip *gzip = xcalloc (1, sizeof *gzip);
  gzip->target = target;

  /* The usual level takes three times as long, to save a tenth.  */
  if (deflateInit2 (&gzip->zip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8,
		    Z_DEFAULT_STRATEGY)
      != Z_OK)
    alloc_failed ();
  return alloc_checked (fopencookie (
      gzip, "w",
      (cookie_io_functions_t){ .write = write_bytes, .close = finish }));
}
