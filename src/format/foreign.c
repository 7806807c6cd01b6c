/* Telling what a file is that -i cannot read.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/foreign.h"

#include <zlib.h>

#include "format/pprof/stream.h"
#include "util/alloc.h"

#define PEEK_SIZE 8192

#define PERF                                                               \
 N_ ("a recording of perf; read it with 'perf report', or repeat the run " \
     "with eu-stackprof --pprof=FILE")
#define LEGACY                                                                \
 N_ ("in a legacy format of gperftools or Go; convert it with 'pprof -proto " \
     "-output=NEW PROGRAM FILE', and give -i the new file")
#define TAR \
 N_ ("a tar archive; unpack it with 'tar xf', and give -i what it holds")

#define MAGIC(offset, bytes) (offset), (bytes), sizeof (bytes) - 1

static const struct
{
  size_t offset;
  const char *bytes;
  size_t size;
  const char *text;
} formats[] = {
  { MAGIC (0, "PERFILE2"), PERF },
  { MAGIC (0, "2ELIFREP"), PERF },
  /* The words 0, 3 and 0, in each size and order.  */
  { MAGIC (0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), LEGACY },
  { MAGIC (0, "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0"), LEGACY },
  { MAGIC (0, "\0\0\0\0\3\0\0\0\0\0\0\0"), LEGACY },
  { MAGIC (0, "\0\0\0\0\0\0\0\3\0\0\0\0"), LEGACY },
  { MAGIC (0, "heap profile:"), LEGACY },
  { MAGIC (0, "goroutine profile:"), LEGACY },
  { MAGIC (0, "--- contention"), LEGACY },
  { MAGIC (0, "--- mutex:"), LEGACY },
  { MAGIC (257, "ustar\0"
		"00"),
    TAR },
  { MAGIC (257, "ustar  \0"), TAR },
  { MAGIC (0, "PK\3\4"),
    N_ ("a zip archive; unpack it with 'unzip', and give -i what it holds") },
  { MAGIC (0, "\xfd"
	      "7zXZ\0"),
    N_ ("compressed with xz; unpack it with 'xz -dc FILE >NEW'") },
  { MAGIC (0, "\x28\xb5\x2f\xfd"),
    N_ ("compressed with zstd; unpack it with 'zstd -dc FILE >NEW'") },
  { MAGIC (4, "1AY&SY"),
    N_ ("compressed with bzip2; unpack it with 'bzip2 -dc FILE >NEW'") },
  { MAGIC (0, "FLR\0"), N_ ("a Java flight recording; read it with 'jfr "
			    "print' or Mission Control") },
  { MAGIC (0, "# callgrind format"),
    N_ ("a profile of callgrind; read it with 'callgrind_annotate'") },
  { MAGIC (0, "\x81rforpl\xff"),
    N_ ("a raw profile of LLVM's instrumentation; read it with 'llvm-profdata "
	"show'") },
  { MAGIC (0, "adcg"), N_ ("a data file of gcov; read it with 'gcov'") },
  { MAGIC (0, "<!DOCTYPE html"), N_ ("a web page; open it in a browser, and "
				     "save runs for -i with --pprof") },
  { MAGIC (0, "<?xml"),
    N_ ("an XML document, as an SVG flame graph is; open it in a browser, and "
	"save runs for -i with --pprof") },
};

static bool
is_text (const unsigned char *bytes, size_t size)
{
  for (size_t i = 0; i < size; i++)
    if (bytes[i] < ' ' && bytes[i] != '\n' && bytes[i] != '\r'
	&& bytes[i] != '\t')
      return false;
  return true;
}

/* Return whether the first line of TEXT is frames and a count.  It may be longer
   than what we have.  */
static bool
is_folded (const char *text)
{
  size_t end = strcspn (text, "\r\n");
  size_t digits = end;
  while (digits > 0 && text[digits - 1] >= '0' && text[digits - 1] <= '9')
    digits--;
  return strchr (text, ';') != NULL
	 && (end == PEEK_SIZE
	     || (digits > 1 && digits < end && text[digits - 1] == ' '));
}

static const char *
describe_text (const char *text)
{
  if (text[0] == '{' || (text[0] == '[' && strchr ("{\r\n ", text[1]) != NULL))
    return _ ("JSON, not a gmon file or a pprof file; if it describes a gmon "
	      "file, give -i the .out file beside it");
  if (is_folded (text))
    return _ (
	"folded stacks, which have no addresses or units; draw them with "
	"flamegraph.pl or speedscope, and save runs for -i with --pprof");
  return NULL;
}

static const char *
describe_plain (const unsigned char *bytes, size_t size)
{
  for (size_t i = 0; i < COUNT_OF (formats); i++)
    if (size >= formats[i].offset + formats[i].size
	&& memcmp (bytes + formats[i].offset, formats[i].bytes,
		   formats[i].size)
	       == 0)
      return _ (formats[i].text);
  if (!is_text (bytes, size))
    return NULL;
  AUTO_FREE char *text
      = xstrndup ((const char *) bytes, MIN (size, PEEK_SIZE));
  return describe_text (text);
}

const char *
foreign_describe (const unsigned char *bytes, size_t size)
{
  if (!pprof_stream_is_zipped (bytes, size))
    return describe_plain (bytes, size);

  unsigned char inside[PEEK_SIZE];
  z_stream zip = { .next_in = (Bytef *) bytes,
		   .avail_in = (uInt) size,
		   .next_out = inside,
		   .avail_out = sizeof inside };
  if (inflateInit2 (&zip, MAX_WBITS + 16) != Z_OK)
    alloc_failed ();
  inflate (&zip, Z_SYNC_FLUSH);
  size = sizeof inside - zip.avail_out;
  inflateEnd (&zip);
  const char *found = describe_plain (inside, size);
  if (found == NULL
      && (pprof_stream_is_zipped (inside, size)
	  || (size >= 4 && memcmp (inside, "gmon", 4) == 0)))
    return _ ("a gmon file or a gzip file within a gzip file; unpack it with "
	      "'gzip -dc FILE >NEW'");
  return found;
}
