/* The threads and times in the page's data.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "page/tracks.h"

#include "output/json.h"
#include "profile/select.h"

struct writer
{
  FILE *stream;
  /* What goes before the next number.  */
  char separator;
  /* Of the last moment.  */
  uint64_t tick;
  uint64_t ticks;
  struct figure figure;
};

static void
put_number (struct writer *writer, uint64_t number)
{
  json_put_number (writer->stream, writer->separator, (int64_t) number);
  writer->separator = ',';
}

static void
put_moment (struct writer *writer, uint64_t tick, uint64_t ticks,
	    struct figure figure)
{
  bool is_new = ticks != writer->ticks
		|| !figure_is_empty (figure_less (figure, writer->figure));
  put_number (writer, 2 * (tick - writer->tick) + is_new);
  if (is_new)
    {
      put_number (writer, ticks);
      put_number (writer, figure.samples);
      put_number (writer, figure.weight);
    }
  *writer = (struct writer){ writer->stream, ',', tick, ticks, figure };
}

/* Write SERIES, release it, and return the number of its moments.  */
static uint32_t
put_series (struct writer *writer, struct series series)
{
  uint32_t count = 0;
  SERIES_FOREACH (each, &series)
    {
      struct stretch stretch = each.moment.stretch;
      put_moment (writer, moment_tick_of (stretch.from, each.shift),
		  moment_tick_of (stretch.to - stretch.from, each.shift),
		  each.moment.figure);
      count++;
    }
  series_clear (&series);
  return count;
}

void
tracks_put_moments (FILE *stream, const struct profile *profile,
		    const struct threads *threads, const uint32_t *leaves)
{
  const struct total *totals = profile->totals.items;
  AUTO_FREE uint32_t *counts = xcalloc (profile->totals.count, sizeof *counts);
  AUTO_FREE struct sort_pair *order = threads_order (threads, profile);
  struct writer writer = { .stream = stream };
  fputs (",\n\"moments\":[", stream);
  for (size_t i = 0; i < profile->totals.count; i++)
    if (profile->times != NULL)
      counts[i] = put_series (
	  &writer, select_moments (profile, &totals[order[i].index]));
    else
      {
	put_moment (&writer, 0, 1, totals[order[i].index].figure);
	counts[i] = 1;
      }

  writer.separator = '\0';
  fputs ("],\n\"totals\":[", stream);
  for (size_t i = 0; i < profile->totals.count; i++)
    {
      put_number (&writer, leaves[order[i].index]);
      put_number (&writer, order[i].key);
      put_number (&writer, counts[i]);
    }
  putc (']', stream);
}

static void
put_times (FILE *stream, const struct profile *profile)
{
  fprintf (stream,
	   ",\n\"times\":{\"tick\":%" PRIu64 ",\"start\":%" PRIu64
	   ",\"length\":%" PRIu64 ",\"isCut\":%s,\"gaps\":[",
	   moment_tick_ns (profile->times->shift), profile->stretch.from,
	   select_length (profile),
	   select_is_timed (profile) ? "true" : "false");
  for (enum times_gap gap = 0; gap < GAPS; gap++)
    {
      fputs (gap == 0 ? "[" : ",[", stream);
      put_series (&(struct writer){ .stream = stream },
		  select_gaps (profile, gap));
      putc (']', stream);
    }
  fputs ("]}", stream);
}

void
tracks_put_recording (FILE *stream, const struct profile *profile,
		      const struct threads *threads)
{
  fputs ("{\"threads\":[", stream);
  VECTOR_FOREACH (row, &threads->rows)
    {
      fprintf (stream, "%s\n[%" PRIu32 ",",
	       row != threads->rows.items ? "," : "", row->process);
      json_put_text (stream, row->process_name);
      putc (',', stream);
      json_put_text (stream, row->name);
      fprintf (stream, ",%" PRIu32 ",%" PRIu32 ",%" PRId32 ",%s]", row->pid,
	       row->tid, row->rank != RANK_NONE ? row->rank : -1,
	       row->is_idle ? "true" : "false");
    }
  fputs ("],\n\"account\":[", stream);
  VECTOR_FOREACH (remark, &profile->account)
    {
      fputs (remark != profile->account.items ? ",\n[" : "[", stream);
      json_put_text (stream, remark->text);
      fputs (remark->is_warning ? ",true]" : ",false]", stream);
    }
  putc (']', stream);
  if (profile->filter_text != NULL)
    {
      fputs (",\n\"filter\":", stream);
      json_put_text (stream, profile->filter_text);
    }
  if (profile->times != NULL)
    put_times (stream, profile);
  putc ('}', stream);
}
