/* A figure with its time, and its packed form.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/moment.h"

#include "util/protobuf.h"

/* The low bits of a moment's first number.  */
#define FORM_BITS 2
enum form
{
  /* One tick, with the figure of the moment before.  */
  FORM_REPEAT,
  /* One tick, and a figure follows.  */
  FORM_POINT,
  /* A number of ticks follows, and then a figure.  */
  FORM_SPAN
};

static struct figure
part_before (const struct moment *moment, uint64_t time)
{
  uint64_t part = MAX (time, moment->stretch.from) - moment->stretch.from;
  uint64_t whole = moment->stretch.to - moment->stretch.from;
  return (struct figure){ figure_share (moment->figure.samples, part, whole),
			  figure_share (moment->figure.weight, part, whole) };
}

struct figure
moment_part (const struct moment *moment, struct stretch stretch)
{
  if (stretch.from <= moment->stretch.from && moment->stretch.to <= stretch.to)
    return moment->figure;
  return figure_less (part_before (moment, stretch.to),
		      part_before (moment, stretch.from));
}

static uint64_t
zigzag (uint64_t difference)
{
  return difference << 1 ^ -(difference >> 63);
}

static uint64_t
unzigzag (uint64_t number)
{
  return number >> 1 ^ -(number & 1);
}

/* Return what SAMPLES weigh if they are like those of the moment before.  */
static uint64_t
likely_weight (const struct moment_coder *coder, uint64_t samples)
{
  return coder->figure.samples != 0
	     ? coder->figure.weight / coder->figure.samples * samples
	     : 0;
}

void
moment_put (struct moment_coder *coder, unsigned shift, struct moment moment,
	    struct buffer *out)
{
  struct figure figure = moment.figure;
  uint64_t tick = moment_tick_of (moment.stretch.from, shift);
  uint64_t ticks = moment_tick_of (moment.stretch.to, shift) - tick;
  enum form form = ticks != 1 ? FORM_SPAN
		   : figure_is_empty (figure_less (figure, coder->figure))
		       ? FORM_REPEAT
		       : FORM_POINT;
  protobuf_put_varint (out, zigzag (tick - coder->tick) << FORM_BITS | form);
  if (form == FORM_SPAN)
    protobuf_put_varint (out, ticks);
  if (form != FORM_REPEAT)
    {
      protobuf_put_varint (out, figure.samples);
      protobuf_put_varint (
	  out, zigzag (figure.weight - likely_weight (coder, figure.samples)));
    }
  *coder = (struct moment_coder){ tick, figure };
}

bool
moment_get (struct moment_coder *coder, unsigned shift, struct cursor *in,
	    struct moment *moment)
{
  if (cursor_left (in) == 0)
    return false;
  uint64_t head = cursor_uleb (in);
  uint64_t form = head & ((1U << FORM_BITS) - 1);
  uint64_t ticks = form == FORM_SPAN ? cursor_uleb (in) : 1;
  coder->tick += unzigzag (head >> FORM_BITS);
  if (form != FORM_REPEAT)
    {
      uint64_t samples = cursor_uleb (in);
      coder->figure
	  = (struct figure){ samples, likely_weight (coder, samples)
					  + unzigzag (cursor_uleb (in)) };
    }

  uint64_t limit = moment_tick_of (MOMENT_TIME_LIMIT, shift);
  in->failed |= form > FORM_SPAN || coder->tick >= limit || ticks == 0
		|| ticks > limit - coder->tick
		|| figure_is_empty (coder->figure);
  *moment
      = (struct moment){ { coder->tick * moment_tick_ns (shift),
			   (coder->tick + ticks) * moment_tick_ns (shift) },
			 coder->figure };
  return !in->failed;
}
