/* The bytes of a gmon.out file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/encode.h"

#include "analysis/self.h"
#include "format/gmon/records.h"
#include "util/buffer.h"
#include "util/clock.h"

/* gprof works in units of two bytes, and is wrong about any other width.  */
#define BIN_WIDTH 2

/* A "flex" record ends at a gap that would take more room than a new header.
   gprof's time goes with the square of their number, so that is limited.  */
#define FLEX_GAP 42
#define FLEX_RECORD_LIMIT 2048

/* Code whose one record, with its repeats, would take more than this gets "even"
   records anyway.  */
#define SINGLE_RECORD_LIMIT ((uint64_t) 2 << 30)

/* That of the prefix T.  */
#define LARGEST_UNIT ((uint64_t) 1000000000000)

/* Return the largest power of 1000, up to WANTED, whose rounding leaves the
   samples of PROFILE to be seen.  gprof sums a bin in 32 bits, which sets the
   other bound.  */
static uint64_t
refine (const struct profile *profile, uint64_t wanted)
{
  uint64_t pieces = profile->metric->samples;
  if (pieces == 0)
    {
      AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_LOCATION);
      for (size_t i = 0; i < profile->locations.count; i++)
	pieces += self[i].weight != 0;
    }
  uint64_t unit = 1;
  while (unit < LARGEST_UNIT && unit < wanted
	 && (pieces == 0
	     || unit * 1000 / FLAT_SAMPLES_PER_COUNT
		    <= profile->metric->weight / pieces
	     || profile->metric->weight / unit > UINT32_MAX))
    unit *= 1000;
  return unit;
}

struct gmon_scale
gmon_choose_scale (const struct profile *profile)
{
  const struct metric *metric = profile->metric;
  if (metric_is_time (metric))
    {
      /* The rate is an integer.  If none is right to a thousandth, count
	 milliseconds, or less, instead of samples.  */
      uint64_t period = metric->period;
      uint64_t rate = period != 0 ? clock_reciprocal (period) : 0;
      if (rate * period + NS_PER_MS < NS_PER_SECOND
	  || rate * period > NS_PER_SECOND + NS_PER_MS)
	{
	  period = refine (profile, NS_PER_MS);
	  rate = NS_PER_SECOND / period;
	}
      return (struct gmon_scale){ (uint32_t) rate, "seconds", period,
				  profile->has_calls };
    }

  static const char *const prefixes[] = { "", "k", "M", "G", "T" };
  uint64_t least = refine (profile, metric->gmon_unit);
  struct gmon_scale scale
      = { .rate = 1, .unit = 1, .has_calls = profile->has_calls };
  size_t power = 0;
  for (; scale.unit < LARGEST_UNIT
	 && (scale.unit < least
	     || profile->metric->weight / scale.unit > UINT32_MAX);
       power++)
    scale.unit *= 1000;
  snprintf (scale.dimension, sizeof scale.dimension, "%s%s", prefixes[power],
	    metric->name);
  return scale;
}

struct bin
{
  uint64_t vaddr;
  uint64_t count;
};

struct encoder
{
  FILE *stream;
  const struct object *object;
  const struct gmon_scale *scale;
  /* Those that are not zero, in rising order.  */
  VECTOR (struct bin) bins;
  struct buffer bytes;
};

/* Rounding errors are carried from bin to bin, so that they do not add up over
   a function.  */
static void
fill_bins (struct encoder *encoder, const struct flat_object *flat)
{
  uint64_t unit = encoder->scale->unit;
  uint64_t carried = unit / 2;
  VECTOR_FOREACH (from, &flat->bins)
    {
      carried += from->weight;
      struct bin bin = { from->vaddr / BIN_WIDTH * BIN_WIDTH, carried / unit };
      carried %= unit;
      if (encoder->bins.count != 0
	  && encoder->bins.items[encoder->bins.count - 1].vaddr == bin.vaddr)
	encoder->bins.items[encoder->bins.count - 1].count += bin.count;
      else if (bin.count != 0)
	VECTOR_PUSH (&encoder->bins, bin);
    }
}

static void
flush (struct encoder *encoder)
{
  if (encoder->bytes.size != 0)
    fwrite (encoder->bytes.data, 1, encoder->bytes.size, encoder->stream);
  encoder->bytes.size = 0;
}

static void
put_empty_bins (struct encoder *encoder, uint64_t bytes)
{
  const size_t chunk = 65536;
  for (; bytes > chunk; bytes -= chunk)
    {
      buffer_zeros (&encoder->bytes, chunk);
      flush (encoder);
    }
  buffer_zeros (&encoder->bytes, (size_t) bytes);
}

/* Write the range from LOW to HIGH, which holds the bins from FIRST to END.  A
   bin holds 16 bits, so the record is repeated until all is counted.  */
static void
put_records (struct encoder *encoder, uint64_t low, uint64_t high,
	     size_t first, size_t end)
{
  const struct gmon_scale *scale = encoder->scale;
  struct buffer *out = &encoder->bytes;
  for (bool has_more = true; has_more && !ferror (encoder->stream);
       flush (encoder))
    {
      buffer_uint (out, TAG_HISTOGRAM, 1);
      buffer_uint (out, low, encoder->object->word_size);
      buffer_uint (out, high, encoder->object->word_size);
      buffer_uint (out, (high - low) / BIN_WIDTH, 4);
      buffer_uint (out, scale->rate, 4);
      buffer_add (out, scale->dimension, RECORDS_DIMENSION_SIZE);
      buffer_add (out, scale->dimension, 1);

      has_more = false;
      uint64_t next = low;
      for (size_t i = first; i < end; i++)
	{
	  struct bin *bin = &encoder->bins.items[i];
	  uint64_t part = MIN (bin->count, UINT16_MAX);
	  put_empty_bins (encoder, bin->vaddr - next);
	  buffer_uint (out, part, 2);
	  next = bin->vaddr + BIN_WIDTH;
	  bin->count -= part;
	  has_more |= bin->count != 0;
	}
      put_empty_bins (encoder, high - next);
    }
}

static uint64_t
segment_low (const struct segment *segment)
{
  return segment->vaddr / BIN_WIDTH * BIN_WIDTH;
}

static uint64_t
segment_high (const struct segment *segment)
{
  return (segment->vaddr + segment->size + BIN_WIDTH - 1) / BIN_WIDTH
	 * BIN_WIDTH;
}

/* Narrow the range from *LOW to *HIGH to the code that holds the bin VADDR, or
   to the gap between segments, should it lie in one.  */
static void
clip (const struct object *object, uint64_t vaddr, uint64_t *low,
      uint64_t *high)
{
  VECTOR_FOREACH (segment, &object->segments)
    {
      uint64_t edges[] = { segment_low (segment), segment_high (segment) };
      for (size_t j = 0; j < COUNT_OF (edges); j++)
	if (edges[j] <= vaddr && edges[j] > *low)
	  *low = edges[j];
	else if (edges[j] > vaddr && edges[j] - 1 < *high - 1)
	  *high = edges[j];
    }
}

static void
put_even (struct encoder *encoder)
{
  const struct bin *bins = encoder->bins.items;
  for (size_t first = 0, end = 0; first < encoder->bins.count; first = end)
    {
      uint64_t low = bins[first].vaddr / GMON_GRID * GMON_GRID;
      uint64_t high = low + GMON_GRID;
      clip (encoder->object, bins[first].vaddr, &low, &high);
      while (end < encoder->bins.count && bins[end].vaddr - low < high - low)
	end++;
      put_records (encoder, low, high, first, end);
    }
}

/* Return where the "flex" record that starts at bin FIRST ends.  A bin that
   must be repeated stands alone.  */
static size_t
flex_end (const struct encoder *encoder, size_t first, uint64_t gap)
{
  const struct bin *bins = encoder->bins.items;
  uint64_t low = 0;
  uint64_t high = 0;
  clip (encoder->object, bins[first].vaddr, &low, &high);
  size_t end = first + 1;
  while (end < encoder->bins.count
	 && bins[end].vaddr - bins[end - 1].vaddr <= gap
	 && bins[end].vaddr <= high - 1 && bins[first].count <= UINT16_MAX
	 && bins[end].count <= UINT16_MAX)
    end++;
  return end;
}

static void
put_flex (struct encoder *encoder)
{
  uint64_t gap = FLEX_GAP;
  for (; gap < GMON_GRID; gap *= 2)
    {
      size_t records = 0;
      for (size_t first = 0; first < encoder->bins.count;
	   first = flex_end (encoder, first, gap))
	records++;
      if (records <= FLEX_RECORD_LIMIT)
	break;
    }
  for (size_t first = 0, end; first < encoder->bins.count; first = end)
    {
      end = flex_end (encoder, first, gap);
      put_records (encoder, encoder->bins.items[first].vaddr,
		   encoder->bins.items[end - 1].vaddr + BIN_WIDTH, first, end);
    }
}

static void
put_histogram (struct encoder *encoder, enum gmon_split split)
{
  const struct object *object = encoder->object;
  const struct bin *bins = encoder->bins.items;
  size_t count = encoder->bins.count;
  uint64_t low = segment_low (&object->segments.items[0]);
  uint64_t high
      = segment_high (&object->segments.items[object->segments.count - 1]);
  uint64_t most = 1;
  for (size_t i = 0; i < count; i++)
    most = MAX (bins[i].count, most);
  if (split == GMON_SPLIT_NONE
      && high - low <= SINGLE_RECORD_LIMIT / ((most - 1) / UINT16_MAX + 1)
      && (count == 0
	  || (bins[0].vaddr >= low && bins[count - 1].vaddr < high)))
    {
      put_records (encoder, low, high, 0, count);
      return;
    }

  /* Without a histogram gprof prints nan.  */
  if (count == 0)
    VECTOR_ADD (&encoder->bins, low, 0);
  if (split == GMON_SPLIT_FLEX)
    put_flex (encoder);
  else
    put_even (encoder);
}

static void
put_arc (struct encoder *encoder, uint64_t from_vaddr, uint64_t to_vaddr,
	 uint64_t count)
{
  do
    {
      uint64_t part = MIN (count, UINT32_MAX);
      buffer_uint (&encoder->bytes, TAG_ARC, 1);
      buffer_uint (&encoder->bytes, from_vaddr, encoder->object->word_size);
      buffer_uint (&encoder->bytes, to_vaddr, encoder->object->word_size);
      buffer_uint (&encoder->bytes, part, 4);
      count -= part;
    }
  while (count != 0);
}

static void
put_block (struct encoder *encoder, const struct flat_bin *block)
{
  unsigned word_size = encoder->object->word_size;
  uint64_t most = word_size == 4 ? UINT32_MAX : UINT64_MAX;
  uint64_t count = block->weight;
  do
    {
      uint64_t part = MIN (count, most);
      buffer_uint (&encoder->bytes, TAG_BLOCKS, 1);
      buffer_uint (&encoder->bytes, 1, 4);
      buffer_uint (&encoder->bytes, block->vaddr, word_size);
      buffer_uint (&encoder->bytes, part, word_size);
      count -= part;
    }
  while (count != 0);
}

void
gmon_encode (FILE *stream, const struct object *object,
	     const struct flat_object *flat, const struct gmon_scale *scale,
	     enum gmon_split split)
{
  struct encoder encoder = { .stream = stream,
			     .object = object,
			     .scale = scale,
			     .bytes.big_endian = object->big_endian };
  buffer_add (&encoder.bytes, "gmon", 4);
  buffer_uint (&encoder.bytes, 1, 4);
  buffer_zeros (&encoder.bytes, 12);
  fill_bins (&encoder, flat);
  put_histogram (&encoder, split);

  uint64_t unit = scale->has_calls ? 1 : scale->unit;
  uint64_t carried = unit / 2;
  bool has_arcs = false;
  VECTOR_FOREACH (arc, &flat->arcs)
    {
      carried += arc->weight;
      if (carried >= unit)
	put_arc (&encoder, arc->from_vaddr, arc->to_vaddr, carried / unit);
      has_arcs |= carried >= unit;
      carried %= unit;
    }

  /* gprof drops this arc, but without any it refuses to print a call graph.  */
  if (!has_arcs)
    put_arc (&encoder, 0, 0, 0);
  VECTOR_FOREACH (block, &flat->blocks)
    put_block (&encoder, block);
  flush (&encoder);
  free (encoder.bytes.data);
  free (encoder.bins.items);
}
