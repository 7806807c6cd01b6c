/* Reading the times in a pprof file of ours.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/reader.h"

#define MISMATCH N_ ("its times do not match its samples")

/* Read a MOMENT from IN, where one must be, and take it off LEFT.  */
static bool
take_moment (struct pprof_reader *reader, struct moment_coder *coder,
	     struct cursor *in, struct moment *moment, struct figure *left)
{
  if (!pprof_require (reader,
		      moment_get (coder, reader->shift, in, moment)
			  && moment->figure.samples <= left->samples
			  && moment->figure.weight <= left->weight,
		      MISMATCH))
    return false;
  *left = figure_less (*left, moment->figure);
  return pprof_require (reader,
			moment->stretch.to - moment_tick_ns (reader->shift)
			    < reader->length_ns,
			N_ ("it has a time after its end"));
}

static void
read_gap (struct pprof_reader *reader, enum times_gap gap, struct cursor in)
{
  struct times *times = reader->profile->times;
  struct moment_coder coder = { 0 };
  struct figure room = { .weight = INT64_MAX };
  for (struct moment moment;
       cursor_left (&in) != 0
       && take_moment (reader, &coder, &in, &moment, &room);)
    if (times != NULL)
      times_add (times, &times->gaps[gap], moment);
}

void
pprof_begin_times (struct pprof_reader *reader)
{
  struct times *times = reader->profile->times;
  struct pprof_message message = pprof_table (reader, PPROF_TIMES);
  reader->moments = pprof_table (reader, PPROF_MOMENTS).rest;
  reader->has_times
      = reader->is_ours && pprof_next (&message, PPROF_TIMES_LENGTH)
	&& pprof_require (reader,
			  pprof_get (&message, PPROF_TIMES_SHIFT)
				  <= MOMENT_SHIFT_LIMIT
			      && pprof_get (&message, PPROF_TIMES_LENGTH)
				     <= MOMENT_TIME_LIMIT,
			  N_ ("its times are out of range"));
  if (!reader->has_times)
    {
      profile_drop_times (reader->profile);
      return;
    }
  reader->shift = (unsigned) pprof_get (&message, PPROF_TIMES_SHIFT);
  reader->length_ns = pprof_get (&message, PPROF_TIMES_LENGTH);
  if (times != NULL)
    {
      times->shift = reader->shift;
      times->length_ns = reader->length_ns;
    }

  enum times_gap gap = 0;
  for (struct protobuf_field field;
       gap < GAPS && protobuf_next (&message.bytes, &field);)
    if (field.number == PPROF_TIMES_GAP)
      read_gap (reader, gap++, field.bytes);
}

void
pprof_read_moments (struct pprof_reader *reader, const struct total *total,
		    struct series *series)
{
  struct moment_coder *coder = &reader->coders[total->metric];
  struct figure left = total->figure;
  uint64_t first = UINT64_MAX;
  for (struct moment moment;
       reader->has_times && !figure_is_empty (left)
       && take_moment (reader, coder, &reader->moments, &moment, &left);)
    {
      first = first != UINT64_MAX ? first : coder->tick;
      times_add (reader->profile->times, series, moment);
    }
  coder->tick = first;
}

void
pprof_end_times (struct pprof_reader *reader)
{
  pprof_require (reader,
		 !reader->is_ours
		     || (cursor_left (&reader->moments) == 0
			 && !(reader->has_times && reader->profile->is_flat)),
		 MISMATCH);
}
