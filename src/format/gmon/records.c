/* The records of a gmon file, in any of its layouts.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/records.h"

#include "util/cursor.h"
#include "util/file.h"
#include "util/log.h"

#define HEADER_SIZE 20
#define WINDOW_SIZE 32768

#define BSD_VERSION 0x51879
/* What follows the size in the newer BSD header.  */
#define BSD_EXTRA 20
/* The older one does not say.  */
#define BSD_RATE 100

struct reader
{
  const struct records_file *file;
  const struct records_visitor *visitor;
  struct records_summary *summary;
  struct failure *why;
  /* Where we are, and where this record began.  */
  uint64_t offset;
  uint64_t record;
  /* Whether a read went past the end, and its errno if it failed otherwise.  */
  bool is_cut;
  int error;
  uint64_t window_offset;
  size_t window_size;
  unsigned char window[WINDOW_SIZE];
};

/* Step over SIZE bytes, at most a window, and return a cursor over them.  It
   is empty if they are not there.  */
static struct cursor
take (struct reader *reader, size_t size)
{
  uint64_t left = reader->file->size - reader->offset;
  reader->is_cut |= size > left;
  if (!reader->is_cut
      && reader->offset + size > reader->window_offset + reader->window_size)
    {
      reader->window_offset = reader->offset;
      reader->window_size = left < WINDOW_SIZE ? (size_t) left : WINDOW_SIZE;
      reader->is_cut = !file_read_at (reader->file->fd, reader->window,
				      reader->window_size, reader->offset);
      reader->error = reader->is_cut ? errno : 0;
    }
  if (reader->is_cut)
    return cursor_over (reader->window, 0, false);
  const unsigned char *bytes
      = reader->window + (reader->offset - reader->window_offset);
  reader->offset += size;
  return cursor_over (bytes, size, reader->file->big_endian);
}

static uint64_t
take_uint (struct reader *reader, unsigned width)
{
  struct cursor cursor = take (reader, width);
  return cursor_uint (&cursor, width);
}

static uint64_t
take_word (struct reader *reader)
{
  return take_uint (reader, reader->file->word_size);
}

static bool
refuse (const struct reader *reader, const char *cause)
{
  return fail (reader->why, 0, _ ("'%s', offset %" PRIu64 ": %s"),
	       reader->file->path, reader->record, cause);
}

static bool
refuse_count (const struct records_file *file, struct failure *why)
{
  return fail (why, 0,
	       _ ("'%s' has more than the %u addresses or arcs that can be "
		  "read; profile with a lower -n, or one process at a time"),
	       file->path, RECORDS_COUNT_LIMIT);
}

/* Check that MORE records or blocks are within the limit.  */
static bool
has_room (const struct reader *reader, uint64_t more)
{
  const struct records_summary *summary = reader->summary;
  return summary->histograms + summary->arcs + summary->blocks + more
	     <= RECORDS_COUNT_LIMIT
	 || refuse_count (reader->file, reader->why);
}

static bool
is_whole (const struct reader *reader)
{
  if (reader->error != 0)
    return fail (reader->why, reader->error, _ ("cannot read '%s'"),
		 reader->file->path);
  return !reader->is_cut
	 || refuse (reader, _ ("the file is cut short within this record; "
			       "copy it again or repeat the run"));
}

static bool
visit_bins (struct reader *reader, const struct records_histogram *histogram)
{
  const struct records_visitor *visitor = reader->visitor;
  for (uint32_t index = 0; index < histogram->bins;)
    {
      size_t count = MIN (histogram->bins - index, WINDOW_SIZE / 2);
      struct cursor cursor = take (reader, 2 * count);
      if (!is_whole (reader))
	return false;

      /* Nearly all bins of a large program are empty.  */
      if (cursor.data[0] == 0
	  && memcmp (cursor.data, cursor.data + 1, cursor.size - 1) == 0)
	index += (uint32_t) count;
      else
	for (; count != 0; count--, index++)
	  {
	    unsigned value = cursor_u16 (&cursor);
	    if (value != 0
		&& !visitor->bin (visitor->context, histogram, index, value))
	      return false;
	  }
    }
  return true;
}

static bool
read_bins (struct reader *reader, const struct records_histogram *histogram)
{
  struct records_summary *summary = reader->summary;
  uint64_t span = histogram->high - histogram->low;
  if (2 * (uint64_t) histogram->bins > reader->file->size - reader->offset)
    return fail (reader->why, 0,
		 _ ("'%s', offset %" PRIu64 ": a histogram of %" PRIu32
		    " bins is larger than the file, which is cut short or "
		    "damaged; copy it again or repeat the run"),
		 reader->file->path, reader->record, histogram->bins);
  if (histogram->high < histogram->low
      || (histogram->bins != 0
	  && (span == 0 || span / histogram->bins > RECORDS_BIN_LIMIT)))
    return refuse (reader, _ ("a histogram has an impossible range of "
			      "addresses; the file is damaged"));
  if (histogram->rate == 0)
    return refuse (reader,
		   _ ("a histogram has a rate of zero; the file is damaged"));

  summary->bins += histogram->bins;
  if (summary->histograms++ == 0)
    {
      summary->first = *histogram;
      summary->low = histogram->low;
    }
  if (strcmp (histogram->dimension, summary->first.dimension) != 0)
    return refuse (reader, _ ("this histogram counts another event than the "
			      "first, so they cannot be summed"));
  summary->low = MIN (summary->low, histogram->low);
  summary->high = MAX (summary->high, histogram->high);

  if (reader->visitor == NULL)
    {
      reader->offset += 2 * (uint64_t) histogram->bins;
      return true;
    }
  log_trace (TRACE_RECORDS,
	     "offset %" PRIu64 ": histogram 0x%" PRIx64 "-0x%" PRIx64
	     ", %" PRIu32 " bins, rate %" PRIu32 ", %s",
	     reader->record, histogram->low, histogram->high, histogram->bins,
	     histogram->rate, histogram->dimension);
  return visit_bins (reader, histogram);
}

static bool
read_histogram (struct reader *reader)
{
  struct records_histogram histogram = { 0 };
  histogram.low = take_word (reader);
  histogram.high = take_word (reader);
  histogram.bins = (uint32_t) take_uint (reader, 4);
  histogram.rate = (uint32_t) take_uint (reader, 4);
  struct cursor dimension = take (reader, RECORDS_DIMENSION_SIZE + 1);
  if (!is_whole (reader))
    return false;
  memcpy (histogram.dimension, dimension.data, RECORDS_DIMENSION_SIZE);

  /* elfutils gives the address of the last bin, not the one after it.  */
  if (histogram.high - histogram.low + 1 == histogram.bins
      && histogram.bins != 0)
    histogram.high++;
  return read_bins (reader, &histogram);
}

static bool
read_arc (struct reader *reader, unsigned count_size)
{
  const struct records_visitor *visitor = reader->visitor;
  uint64_t from_vaddr = take_word (reader);
  uint64_t to_vaddr = take_word (reader);
  uint64_t count = take_uint (reader, count_size);
  reader->summary->arcs++;
  if (!is_whole (reader))
    return false;
  if (visitor == NULL || visitor->arc == NULL)
    return true;
  log_trace (TRACE_RECORDS,
	     "offset %" PRIu64 ": arc 0x%" PRIx64 " -> 0x%" PRIx64
	     ", count %" PRIu64,
	     reader->record, from_vaddr, to_vaddr, count);
  return visitor->arc (visitor->context, from_vaddr, to_vaddr, count);
}

static void
skip_string (struct reader *reader)
{
  while (take_uint (reader, 1) != 0)
    continue;
}

/* Version 0 has the count first, and names that we do not need.  */
static bool
read_blocks (struct reader *reader, bool is_old)
{
  const struct records_visitor *visitor = reader->visitor;
  uint64_t count = take_uint (reader, 4);
  reader->is_cut |= count * 2 * reader->file->word_size
		    > reader->file->size - reader->offset;
  if (!reader->is_cut && !has_room (reader, count))
    return false;
  if (is_old)
    skip_string (reader);
  if (visitor != NULL)
    log_trace (TRACE_RECORDS, "offset %" PRIu64 ": %" PRIu64 " basic blocks",
	       reader->record, count);
  for (uint64_t i = 0; i < count && !reader->is_cut; i++)
    {
      uint64_t first = take_word (reader);
      uint64_t second = take_word (reader);
      if (is_old)
	{
	  skip_string (reader);
	  skip_string (reader);
	  take_uint (reader, 4);
	}
      if (visitor != NULL && visitor->block != NULL && !reader->is_cut
	  && !visitor->block (visitor->context, is_old ? second : first,
			      is_old ? first : second))
	return false;
    }
  reader->summary->blocks += count;
  return is_whole (reader);
}

static bool
read_tagged (struct reader *reader)
{
  struct cursor header = take (reader, HEADER_SIZE);
  cursor_take (&header, 4);
  uint32_t version = cursor_u32 (&header);
  if (!is_whole (reader))
    return false;
  if (version > 1)
    return fail (reader->why, 0,
		 _ ("'%s' is a gmon file of version %" PRIu32
		    ", but only 0 and 1 are known"),
		 reader->file->path, version);
  reader->record = reader->offset;
  if (reader->offset == reader->file->size && !reader->file->may_be_empty)
    return refuse (reader, _ ("the file is cut short after its header; copy "
			      "it again or repeat the run"));

  bool ok = true;
  while (ok && (reader->record = reader->offset) < reader->file->size)
    {
      uint64_t tag = take_uint (reader, 1);
      ok = !has_room (reader, 1)  ? false
	   : tag == TAG_HISTOGRAM ? read_histogram (reader)
	   : tag == TAG_ARC	  ? read_arc (reader, 4)
	   : tag == TAG_BLOCKS
	       ? read_blocks (reader, version == 0)
	       : refuse (reader,
			 _ ("unknown kind of record; the file is damaged"));
    }
  return ok;
}

static bool
read_bsd (struct reader *reader)
{
  struct records_histogram histogram
      = { .rate = BSD_RATE, .dimension = "seconds" };
  histogram.low = take_word (reader);
  histogram.high = take_word (reader);
  uint64_t size = take_uint (reader, 4);
  uint64_t start = reader->offset;
  if (size >= start + BSD_EXTRA && take_uint (reader, 4) == BSD_VERSION)
    {
      histogram.rate = (uint32_t) take_uint (reader, 4);
      take (reader, BSD_EXTRA - 8);
    }
  else
    reader->offset = start;
  if (!is_whole (reader))
    return false;
  if (size < reader->offset)
    return refuse (reader, _ ("a histogram is smaller than its header; the "
			      "file is damaged"));

  histogram.bins = (uint32_t) ((size - reader->offset) / 2);
  bool ok = read_bins (reader, &histogram);
  while (ok && (reader->record = reader->offset) < reader->file->size)
    ok = has_room (reader, 1) && read_arc (reader, reader->file->word_size);
  return ok;
}

/* Return how much the START of FILE looks like a BSD header of this word size:
   from 0, not at all, to 3, surely.  The older kind has no magic number.  */
static int
bsd_likeness (const struct records_file *file, struct cursor start,
	      unsigned word_size)
{
  uint64_t low = cursor_uint (&start, word_size);
  uint64_t high = cursor_uint (&start, word_size);
  uint64_t size = cursor_u32 (&start);
  uint64_t header = start.at;
  if (start.failed || size <= header || high <= low)
    return 0;
  if (cursor_u32 (&start) == BSD_VERSION)
    return 3;

  /* A bin stands for a power of two bytes, give or take some rounding.  */
  double width = (double) (high - low) / ((double) (size - header) / 2);
  bool is_usual = false;
  for (unsigned usual = 2; usual <= 16; usual *= 2)
    is_usual |= width > 0.95 * usual && width < 1.05 * usual;
  if (!is_usual || size % 2 != 0)
    return 0;
  return size <= file->size
		 && (file->size - size) % (3 * (uint64_t) word_size) == 0
	     ? 2
	     : size <= file->size || low % 4 + high % 4 == 0;
}

bool
records_recognize (struct records_file *file)
{
  unsigned char start[24] = { 0 };
  size_t size = file->size < sizeof start ? (size_t) file->size : sizeof start;
  if (!file_read_at (file->fd, start, size, 0))
    return false;
  if (memcmp (start, "gmon", 4) == 0)
    {
      file->big_endian = start[4] == 0 && start[7] != 0;
      return true;
    }

  int best = 0;
  for (unsigned i = 0; i < 4; i++)
    {
      unsigned word_size = i < 2 ? 8 : 4;
      bool big_endian = i % 2 != 0;
      int likeness = bsd_likeness (file, cursor_over (start, size, big_endian),
				   word_size);
      if (likeness > best)
	{
	  best = likeness;
	  file->is_bsd = true;
	  file->word_size = word_size;
	  file->big_endian = big_endian;
	}
    }
  return best != 0;
}

bool
records_read (const struct records_file *file,
	      const struct records_visitor *visitor,
	      struct records_summary *summary, struct failure *why)
{
  struct reader reader
      = { .file = file, .visitor = visitor, .summary = summary, .why = why };
  *summary = (struct records_summary){ 0 };
  if (file->size > RECORDS_FILE_LIMIT)
    return fail (why, 0,
		 _ ("'%s' is larger than the %u GiB that a gmon file may "
		    "have; repeat the run with -G even"),
		 file->path, (unsigned) (RECORDS_FILE_LIMIT >> 30));
  if (visitor != NULL)
    log_trace (TRACE_RECORDS, "%s: %s layout, %u-bit, %s-endian", file->path,
	       file->is_bsd ? "BSD" : "tagged", 8 * file->word_size,
	       file->big_endian ? "big" : "little");
  return file->is_bsd ? read_bsd (&reader) : read_tagged (&reader);
}

static bool
count_bin (void *context, const struct records_histogram *histogram UNUSED,
	   uint32_t index UNUSED, unsigned count UNUSED)
{
  uint64_t *used = context;
  return ++*used <= RECORDS_COUNT_LIMIT;
}

bool
records_check_bins (const struct records_file *file,
		    const struct records_summary *summary, struct failure *why)
{
  uint64_t used = 0;
  struct records_visitor visitor = { .context = &used, .bin = count_bin };
  struct records_summary again;
  return summary->bins <= RECORDS_COUNT_LIMIT
	 || records_read (file, &visitor, &again, why)
	 || (used > RECORDS_COUNT_LIMIT && refuse_count (file, why));
}
