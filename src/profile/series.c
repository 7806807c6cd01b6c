/* The moments of one total, packed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/series.h"

#include "util/alloc.h"
#include "util/sort.h"
#include "util/vector.h"

#define LARGE_MARK UINT8_MAX

/* The last moment and the three parts of a new one have up to four numbers each, so a buffer of this
   size never grows.  */
#define ADDITION_SIZE_LIMIT 192

/* Waits are paid by their length, a batch at a time.  To put so many moments in order brings
   together those of one tick.  */
#define SORTED_MOMENTS 16384

/* Where the last moment starts, and what that is told from.  */
struct tail
{
  struct moment_coder coder;
  uint32_t offset;
};

struct series_block
{
  struct tail tail;
  uint32_t size;
  uint32_t capacity;
  uint8_t shift;
  unsigned char bytes[];
};

static struct series_block *
block_of (const struct series *series)
{
  return series->large.mark == LARGE_MARK ? series->large.block : NULL;
}

static unsigned
shift_of (const struct series *series)
{
  return block_of (series) != NULL ? block_of (series)->shift
				   : series->small.shift;
}

struct series_reader
series_read (const struct series *series)
{
  const struct series_block *block = block_of (series);
  if (block != NULL)
    return (struct series_reader){
      cursor_over (block->bytes, block->size, false), .shift = block->shift
    };
  return (struct series_reader){ cursor_over (series->small.bytes,
					      series->small.size, false),
				 .shift = series->small.shift };
}

void
series_clear (struct series *series)
{
  free (block_of (series));
  memset (series, 0, sizeof *series);
}

size_t
series_memory (const struct series *series)
{
  const struct series_block *block = block_of (series);
  return block != NULL ? sizeof *block + block->capacity : 0;
}

/* Put BYTES after the first KEPT of SERIES, which then has this TAIL.  */
static void
store (struct series *series, uint32_t kept, const struct buffer *bytes,
       struct tail tail)
{
  struct series_block *block = block_of (series);
  uint32_t end = kept + (uint32_t) bytes->size;
  if (block == NULL && end <= sizeof series->small.bytes)
    {
      memcpy (series->small.bytes + kept, bytes->data, bytes->size);
      series->small.size = (uint8_t) end;
      return;
    }

  if (block == NULL || end > block->capacity)
    {
      uint32_t capacity = end + end / 4 + 8;
      bool was_small = block == NULL;
      block = xrealloc (block, sizeof *block + capacity);
      block->capacity = capacity;
      if (was_small)
	{
	  block->shift = series->small.shift;
	  memcpy (block->bytes, series->small.bytes, kept);
	}
      series->large.mark = LARGE_MARK;
      series->large.block = block;
    }
  memcpy (block->bytes + kept, bytes->data, bytes->size);
  block->size = end;
  block->tail = tail;
}

/* The end of a series, while it is being written.  The last moment is kept unpacked, as the next
   may join it.  */
struct writer
{
  unsigned shift;
  /* The bytes that stay as they are, and those that are to follow.  */
  uint32_t kept;
  struct buffer bytes;
  struct moment_coder coder;
  struct moment last;
};

/* Add MOMENT, which is made of whole ticks.  */
static void
append (struct writer *writer, struct moment moment)
{
  struct moment *last = &writer->last;
  if (figure_is_empty (moment.figure))
    return;
  if (last->stretch.from == moment.stretch.from
      && last->stretch.to == moment.stretch.to)
    figure_add (&moment.figure, last->figure);
  else if (!figure_is_empty (last->figure))
    moment_put (&writer->coder, writer->shift, *last, &writer->bytes);
  *last = moment;
}

/* Add MOMENT as the ticks that it fills, and those at either end that it does not.  */
static void
append_in_ticks (struct writer *writer, const struct moment *moment)
{
  uint64_t tick_ns = moment_tick_ns (writer->shift);
  uint64_t last = moment_tick_of (moment->stretch.to, writer->shift) * tick_ns;
  struct stretch piece
      = { .to
	  = moment_tick_of (moment->stretch.from, writer->shift) * tick_ns };
  while (piece.to < moment->stretch.to)
    {
      piece.from = piece.to;
      piece.to = piece.from >= moment->stretch.from && piece.from < last
		     ? last
		     : piece.from + tick_ns;
      append (writer, (struct moment){ piece, moment_part (moment, piece) });
    }
}

/* Make what WRITER has the end of SERIES.  */
static void
finish (struct writer *writer, struct series *series)
{
  if (figure_is_empty (writer->last.figure))
    return;
  struct tail tail
      = { writer->coder, writer->kept + (uint32_t) writer->bytes.size };
  moment_put (&writer->coder, writer->shift, writer->last, &writer->bytes);
  store (series, writer->kept, &writer->bytes, tail);
}

/* Return the series that WRITER has made from its start, and release that.  */
static struct series
finish_new (struct writer *writer)
{
  struct series series = { .small.shift = (uint8_t) writer->shift };
  finish (writer, &series);
  free (writer->bytes.data);
  return series;
}

struct series
series_cut (const struct series *series, unsigned shift,
	    struct stretch stretch)
{
  struct writer writer = { .shift = shift };
  AUTO_FREE VECTOR (struct moment) batch = { 0 };
  bool is_in_order = true;
  SERIES_FOREACH (each, series)
    {
      uint64_t from = MAX (each.moment.stretch.from, stretch.from);
      uint64_t to = MIN (each.moment.stretch.to, stretch.to);
      if (from < to)
	{
	  struct moment part = { { from - stretch.from, to - stretch.from },
				 moment_part (&each.moment, stretch) };
	  is_in_order &= batch.count == 0
			 || batch.items[batch.count - 1].stretch.from
				<= part.stretch.from;
	  VECTOR_PUSH (&batch, part);
	}
      if (batch.count < SORTED_MOMENTS && cursor_left (&each.bytes) != 0)
	continue;
      if (!is_in_order)
	SORT_VECTOR (&batch);
      VECTOR_FOREACH (moment, &batch)
	append_in_ticks (&writer, moment);
      batch.count = 0;
      is_in_order = true;
    }
  return finish_new (&writer);
}

void
series_coarsen (struct series *series, unsigned shift)
{
  if (shift_of (series) >= shift)
    return;
  struct series coarse = series_cut (series, shift, STRETCH_ALL);
  series_clear (series);
  *series = coarse;
}

void
series_add (struct series *series, unsigned shift, struct moment moment)
{
  series_coarsen (series, shift);
  const struct series_block *block = block_of (series);
  struct series_reader reader = series_read (series);
  unsigned char room[ADDITION_SIZE_LIMIT];
  struct writer writer
      = { reader.shift, .bytes = { room, .capacity = sizeof room } };
  if (block != NULL)
    {
      reader.coder = block->tail.coder;
      reader.bytes.at = block->tail.offset;
    }
  do
    {
      writer.kept = (uint32_t) reader.bytes.at;
      writer.coder = reader.coder;
    }
  while (moment_get (&reader.coder, reader.shift, &reader.bytes, &writer.last)
	 && cursor_left (&reader.bytes) != 0);
  append_in_ticks (&writer, &moment);
  finish (&writer, series);
}

void
series_remove (struct series *series, struct moment moment)
{
  struct writer writer = { .shift = shift_of (series) };
  SERIES_FOREACH (each, series)
    {
      struct figure *figure = &each.moment.figure;
      if (each.moment.stretch.from <= moment.stretch.from
	  && moment.stretch.from < each.moment.stretch.to)
	{
	  struct figure taken = { MIN (figure->samples, moment.figure.samples),
				  MIN (figure->weight, moment.figure.weight) };
	  *figure = figure_less (*figure, taken);
	  moment.figure = figure_less (moment.figure, taken);
	}
      append (&writer, each.moment);
    }
  series_clear (series);
  *series = finish_new (&writer);
}

struct figure
series_sum (const struct series *series, struct stretch stretch)
{
  struct figure sum = { 0 };
  SERIES_FOREACH (each, series)
    figure_add (&sum, moment_part (&each.moment, stretch));
  return sum;
}

void
series_put (const struct series *series, struct moment_coder *coder,
	    struct buffer *out)
{
  uint64_t first = UINT64_MAX;
  SERIES_FOREACH (each, series)
    {
      moment_put (coder, each.shift, each.moment, out);
      first = first != UINT64_MAX ? first : coder->tick;
    }
  if (first != UINT64_MAX)
    coder->tick = first;
}
