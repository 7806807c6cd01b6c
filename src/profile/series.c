/* The moments of one total, packed.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/series.h"

#include "util/alloc.h"
#include "util/sort.h"
#include "util/vector.h"

#define LARGE_MARK UINT8_MAX

/* Four numbers, and the room that a buffer asks for to write the last.  */
#define MOMENT_SIZE_LIMIT 64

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

/* Make the SIZE BYTES the last moment of SERIES, which starts at TAIL.  */
static void
store (struct series *series, struct tail tail, const unsigned char *bytes,
       size_t size)
{
  struct series_block *block = block_of (series);
  uint32_t end = tail.offset + (uint32_t) size;
  if (block == NULL && end <= sizeof series->small.bytes)
    {
      memcpy (series->small.bytes + tail.offset, bytes, size);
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
	  memcpy (block->bytes, series->small.bytes, tail.offset);
	}
      series->large.mark = LARGE_MARK;
      series->large.block = block;
    }
  memcpy (block->bytes + tail.offset, bytes, size);
  block->size = end;
  block->tail = tail;
}

/* Add MOMENT, which is made of the ticks of SERIES.  */
static void
append (struct series *series, struct moment moment)
{
  if (figure_is_empty (moment.figure))
    return;
  const struct series_block *block = block_of (series);
  struct series_reader last = series_read (series);
  struct tail tail = block != NULL ? block->tail : (struct tail){ 0 };
  last.coder = tail.coder;
  for (last.bytes.at = tail.offset; cursor_left (&last.bytes) != 0;)
    {
      tail = (struct tail){ last.coder, (uint32_t) last.bytes.at };
      if (!moment_get (&last.coder, last.shift, &last.bytes, &last.moment))
	break;
    }
  if (last.moment.stretch.from == moment.stretch.from
      && last.moment.stretch.to == moment.stretch.to)
    figure_add (&moment.figure, last.moment.figure);
  else
    tail = (struct tail){ last.coder, (uint32_t) last.bytes.at };

  unsigned char room[MOMENT_SIZE_LIMIT];
  struct buffer bytes = { room, .capacity = sizeof room };
  struct moment_coder coder = tail.coder;
  moment_put (&coder, last.shift, &moment, &bytes);
  store (series, tail, room, bytes.size);
}

/* Add MOMENT as the ticks that it fills, and those at either end that it does not.  */
static void
append_in_ticks (struct series *series, unsigned shift, struct moment moment)
{
  uint64_t tick_ns = moment_tick_ns (shift);
  uint64_t last = moment_tick_of (moment.stretch.to, shift) * tick_ns;
  struct stretch piece
      = { .to = moment_tick_of (moment.stretch.from, shift) * tick_ns };
  while (piece.to < moment.stretch.to)
    {
      piece.from = piece.to;
      piece.to = piece.from >= moment.stretch.from && piece.from < last
		     ? last
		     : piece.from + tick_ns;
      append (series, (struct moment){ piece, moment_part (&moment, piece) });
    }
}

struct series
series_cut (const struct series *series, unsigned shift,
	    struct stretch stretch)
{
  struct series part = { .small.shift = (uint8_t) shift };
  AUTO_FREE VECTOR (struct moment) batch = { 0 };
  SERIES_FOREACH (each, series)
    {
      uint64_t from = MAX (each.moment.stretch.from, stretch.from);
      uint64_t to = MIN (each.moment.stretch.to, stretch.to);
      if (from < to)
	VECTOR_ADD (&batch, { from - stretch.from, to - stretch.from },
		    moment_part (&each.moment, stretch));
      if (batch.count < SORTED_MOMENTS && cursor_left (&each.bytes) != 0)
	continue;
      SORT_VECTOR (&batch);
      VECTOR_FOREACH (moment, &batch)
	append_in_ticks (&part, shift, *moment);
      batch.count = 0;
    }
  return part;
}

void
series_coarsen (struct series *series, unsigned shift)
{
  if (series_read (series).shift >= shift)
    return;
  struct series coarse = series_cut (series, shift, STRETCH_ALL);
  series_clear (series);
  *series = coarse;
}

void
series_add (struct series *series, unsigned shift, struct moment moment)
{
  series_coarsen (series, shift);
  append_in_ticks (series, series_read (series).shift, moment);
}

void
series_remove (struct series *series, struct moment moment)
{
  struct series rest = { .small.shift = (uint8_t) series_read (series).shift };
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
      append (&rest, each.moment);
    }
  series_clear (series);
  *series = rest;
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
      moment_put (coder, each.shift, &each.moment, out);
      first = first != UINT64_MAX ? first : coder->tick;
    }
  if (first != UINT64_MAX)
    coder->tick = first;
}
