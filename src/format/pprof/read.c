/* Reading pprof files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/read.h"

#include "format/pprof/reader.h"
#include "util/clock.h"

/* How many fields of a plain file have to look right.  */
#define LIKELY_FIELDS 8

bool
pprof_is_likely (const unsigned char *bytes, size_t size)
{
  if (pprof_stream_is_zipped (bytes, size))
    return true;
  struct cursor file = cursor_over (bytes, size, false);
  struct protobuf_field field;
  size_t messages = 0;
  for (size_t i = 0; i < LIKELY_FIELDS && protobuf_next (&file, &field); i++)
    {
      if (pprof_slot (field.number) == 0
	  || (field.number <= PPROF_STRING && field.type != PROTOBUF_BYTES))
	return false;
      messages += field.number <= PPROF_STRING;
    }
  return messages >= 2;
}

static void
check_version (struct pprof_reader *reader)
{
  size_t length = strlen (PPROF_VERSION_COMMENT);
  unsigned long version = 0;
  for (struct cursor table = pprof_table (reader, PPROF_COMMENT).rest;
       cursor_left (&table) != 0;)
    {
      const char *comment = pprof_string (reader, cursor_uleb (&table));
      if (strncmp (comment, PPROF_VERSION_COMMENT, length) == 0)
	version = strtoul (comment + length, NULL, 10);
    }
  reader->is_ours
      = version != 0 && pprof_table (reader, PPROF_RUN).rest.size != 0;
  if (reader->is_ours && version > PPROF_VERSION)
    pprof_refuse (reader,
		  _ ("'%s' is in format %lu, which is newer than this "
		     "program; upgrade eu-stackprof"),
		  reader->name, version);
}

/* Return the nanoseconds in UNIT, or zero if it is no time.  */
static uint64_t
time_scale (const char *unit)
{
  static const char *const names[][2] = { { "nanoseconds", "ns" },
					  { "microseconds", "us" },
					  { "milliseconds", "ms" },
					  { "seconds", "s" } };
  uint64_t scale = 1;
  for (size_t i = 0; i < COUNT_OF (names); i++, scale *= 1000)
    if (strcmp (unit, names[i][0]) == 0 || strcmp (unit, names[i][1]) == 0)
      return scale;
  return 0;
}

struct sample_type
{
  size_t index;
  const char *name;
  const char *unit;
};

/* Return the type that pprof would show: the default one, or the last.  */
static struct sample_type
default_type (struct pprof_reader *reader)
{
  const char *wanted = pprof_optional (&reader->top, PPROF_DEFAULT_TYPE);
  struct sample_type chosen = { 0, "", "" };
  reader->count_index = SIZE_MAX;
  PPROF_FOREACH (type, reader, PPROF_SAMPLE_TYPE, PPROF_TYPE_UNIT)
    {
      const char *found = pprof_text (&type, PPROF_TYPE_NAME);
      if (strcmp (found, "samples") == 0 && reader->count_index == SIZE_MAX)
	reader->count_index = reader->value_count;
      if (chosen.name != wanted)
	chosen = (struct sample_type){ reader->value_count, found,
				       pprof_text (&type, PPROF_TYPE_UNIT) };
      reader->value_count++;
    }
  pprof_require (reader, reader->value_count != 0,
		 N_ ("it does not say what its samples count"));
  return chosen;
}

static bool
is_cpu (const char *name)
{
  return strcasecmp (name, "cpu") == 0 || strcmp (name, "cpu-time") == 0
	 || strcmp (name, "cpu_time") == 0;
}

/* Return the metric of SAMPLE_TYPE, and fill *COLUMN.  */
static struct metric
metric_of (struct pprof_reader *reader, struct sample_type sample_type,
	   struct pprof_column *column)
{
  const char *name = sample_type.name;
  const char *unit = sample_type.unit;

  struct pprof_message type = pprof_table (reader, PPROF_PERIOD_TYPE);
  pprof_next (&type, PPROF_TYPE_UNIT);
  const char *period_name = pprof_text (&type, PPROF_TYPE_NAME);
  const char *period_unit = pprof_text (&type, PPROF_TYPE_UNIT);
  uint64_t period = pprof_get (&reader->top, PPROF_PERIOD);
  if (__builtin_mul_overflow (period, time_scale (period_unit) ?: 1, &period)
      || period > INT64_MAX)
    period = 0;

  /* Of bare samples, only the period tells what they measure.  */
  *column = (struct pprof_column){ sample_type.index,
				   .scale = time_scale (unit) ?: 1 };
  if (sample_type.index == reader->count_index && time_scale (unit) == 0
      && period != 0 && period_name[0] != '\0' && period_name != name)
    {
      name = period_name;
      unit = period_unit;
      column->scale = period;
    }

  bool is_time = time_scale (unit) != 0;
  struct metric metric
      = { .name = is_time && is_cpu (name) ? "cpu-clock" : name,
	  .period = period_name == name && period_unit == unit ? period : 0,
	  .gmon_unit = 1 };
  metric_set_unit (&metric, is_time, unit, &reader->profile->strings);
  return metric;
}

/* Add a metric for each type that tells something new, as far as there is room.  Our own counts
   and moments go by position, so each of our types does.  */
static void
read_metrics (struct pprof_reader *reader)
{
  struct profile *profile = reader->profile;
  struct sample_type chosen = default_type (reader);
  struct pprof_column column;
  struct metric shown = metric_of (reader, chosen, &column);
  size_t index = 0;
  PPROF_FOREACH (message, reader, PPROF_SAMPLE_TYPE, PPROF_TYPE_UNIT)
    {
      struct sample_type type
	  = { index++, pprof_text (&message, PPROF_TYPE_NAME),
	      pprof_text (&message, PPROF_TYPE_UNIT) };
      size_t count = profile->metrics.count;
      if (type.index != chosen.index
	  && (type.index == reader->count_index
	      || count + (type.index < chosen.index) >= PROFILE_METRIC_LIMIT))
	continue;
      struct metric metric = metric_of (reader, type, &reader->columns[count]);
      if (type.index == chosen.index)
	profile->default_metric = profile_add_metric (profile, &metric);
      else if (reader->is_ours
	       || (!metric_is_same (&metric, &shown)
		   && metric_find_same (profile->metrics.items, count, &metric)
			  == count))
	profile_add_metric (profile, &metric);
    }
  if (reader->has_failed && profile->metrics.count == 0)
    profile_add_metric (profile, &shown);
}

/* Complete METRIC from one of our own MESSAGEs.  */
static void
describe_metric (const struct pprof_message *message, struct metric *metric)
{
  metric->name = pprof_text (message, PPROF_RUN_EVENT);
  metric_set_unit (metric, metric_is_time (metric), metric->unit_name,
		   &message->reader->profile->strings);
  metric->given = pprof_optional (message, PPROF_RUN_GIVEN);
  metric->decoded = pprof_optional (message, PPROF_RUN_DECODED);
  metric->frequency = pprof_get (message, PPROF_RUN_FREQUENCY);
  metric->gmon_unit = pprof_get (message, PPROF_RUN_GMON_UNIT);
}

static void
read_run (struct pprof_reader *reader)
{
  struct profile *profile = reader->profile;
  struct pprof_message run = pprof_table (reader, PPROF_RUN);
  profile->run.start_ns = pprof_get (&reader->top, PPROF_TIME);
  profile->run.duration_ns = pprof_get (&reader->top, PPROF_DURATION);
  if (!reader->is_ours || !pprof_next (&run, PPROF_RUN_SKIPPED))
    return;
  describe_metric (&run, profile->metric);
  struct pprof_message later = pprof_table (reader, PPROF_METRIC);
  for (size_t i = 1;
       i < profile->metrics.count && pprof_next (&later, PPROF_RUN_PERIOD);
       i++)
    {
      describe_metric (&later, &profile->metrics.items[i]);
      profile->metrics.items[i].period = pprof_get (&later, PPROF_RUN_PERIOD);
    }
  profile->run.max_frames = (uint32_t) pprof_get (&run, PPROF_RUN_MAX_FRAMES);
  profile->run.received = pprof_get (&run, PPROF_RUN_RECEIVED);
  profile->run.lost = pprof_get (&run, PPROF_RUN_LOST);
  profile->run.skipped = pprof_get (&run, PPROF_RUN_SKIPPED);
  profile->run.throttled_ns = pprof_get (&run, PPROF_RUN_THROTTLED);
  profile->run.paused_ns = pprof_get (&run, PPROF_RUN_PAUSED);
  profile->folded_samples = pprof_get (&run, PPROF_RUN_FOLDED);
  profile->run.rank = pprof_to_rank (pprof_get (&run, PPROF_RUN_RANK));
  profile->has_calls = pprof_get (&run, PPROF_RUN_HAS_CALLS) != 0;
  PPROF_FOREACH (remark, reader, PPROF_REMARK, PPROF_REMARK_IS_WARNING)
    profile_add_remark (
	profile,
	(struct remark){ pprof_text (&remark, PPROF_REMARK_TEXT),
			 pprof_get (&remark, PPROF_REMARK_IS_WARNING) != 0 });
}

/* Work out the figures that only our own files state.  */
static void
complete_foreign (struct profile *profile)
{
  VECTOR_FOREACH (metric, &profile->metrics)
    {
      if (metric->period != 0
	  && (metric->weight % metric->period != 0
	      || metric->weight / metric->period != metric->samples))
	metric->period = 0;
      if (metric_is_time (metric) && metric->period != 0)
	metric->frequency = clock_reciprocal (metric->period);
    }
  profile->run.received
      = profile->metrics.items[profile->default_metric].samples;
}

bool
pprof_read (const unsigned char *bytes, size_t size, const char *name,
	    struct profile *profile, struct failure *why)
{
  AUTO (pprof_reader_clear)
  struct pprof_reader reader = { name, profile, why, .top.reader = &reader };
  struct pprof_stream stream;
  pprof_stream_begin (&stream, bytes, size, name);
  pprof_gather (&reader, &stream);
  pprof_stream_end (&stream);

  check_version (&reader);
  read_metrics (&reader);
  read_run (&reader);
  pprof_read_code (&reader);
  pprof_find_cuts (&reader);

  pprof_stream_begin (&stream, bytes, size, name);
  pprof_read_samples (&reader, &stream);
  pprof_stream_end (&stream);
  if (!reader.is_ours)
    complete_foreign (profile);
  return !reader.has_failed;
}
