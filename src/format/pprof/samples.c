/* The samples of a pprof file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/reader.h"

/* A sample whose stack is to be found along with others.  */
struct pending
{
  uint32_t task;
  /* A bit for each metric of which it has a figure.  */
  unsigned metrics;
  struct figure figures[PROFILE_METRIC_LIMIT];
  /* Where its locations start.  */
  size_t first;
};

struct sampler
{
  struct pprof_reader *reader;
  struct profile *profile;
  /* The name of a process that has no label.  */
  const char *program;
  /* The labels of the last sample, and their task or PROFILE_NONE.  */
  struct buffer last_labels;
  uint32_t last_task;

  /* Of the sample at hand.  LABELS has each after its size.  */
  VECTOR (uint32_t) stack;
  struct buffer labels;
  size_t value_count;
  /* Its count, and for each metric its figure, of which so many have their weight.  */
  uint64_t count;
  struct figure figures[PROFILE_METRIC_LIMIT];
  size_t figure_count;
  /* Our own counts, for the metrics after the first.  */
  struct cursor counts;
  bool is_flat;

  /* Of each metric, all that has been read.  */
  struct figure sums[PROFILE_METRIC_LIMIT];
  struct pending pending[PROFILE_PATH_LIMIT];
  struct stack_path paths[PROFILE_PATH_LIMIT];
  size_t pending_count;
  struct locations locations;
};

static uint32_t
location_of (struct pprof_reader *reader, uint64_t id)
{
  uint32_t location = map_get_index (&reader->locations, id);
  if (location == MAP_ABSENT)
    pprof_require (reader, false,
		   N_ ("it uses an id that it does not define"));
  return location;
}

static void
take_number (struct sampler *sampler, uint32_t field, uint64_t value)
{
  struct pprof_reader *reader = sampler->reader;
  if (field == PPROF_SAMPLE_LOCATION)
    {
      VECTOR_PUSH (&sampler->stack, location_of (reader, value));
      return;
    }
  if (sampler->figure_count < sampler->profile->metrics.count
      && sampler->value_count == reader->columns[sampler->figure_count].index)
    sampler->figures[sampler->figure_count++].weight = value;
  if (sampler->value_count == reader->count_index)
    sampler->count = value;
  sampler->value_count++;
}

static bool
decode_sample (struct sampler *sampler, struct cursor message)
{
  struct pprof_reader *reader = sampler->reader;
  sampler->stack.count = 0;
  sampler->labels.size = 0;
  sampler->value_count = sampler->figure_count = 0;
  sampler->counts = cursor_over (NULL, 0, false);
  sampler->is_flat = false;
  struct protobuf_field field;
  while (protobuf_next (&message, &field))
    if (field.number <= PPROF_SAMPLE_VALUE && field.type != PROTOBUF_BYTES)
      take_number (sampler, field.number, field.value);
    else if (field.number <= PPROF_SAMPLE_VALUE)
      {
	while (cursor_left (&field.bytes) != 0)
	  take_number (sampler, field.number, cursor_uleb (&field.bytes));
	message.failed |= field.bytes.failed;
      }
    else if (field.number == PPROF_SAMPLE_LABEL && field.bytes.size != 0)
      {
	protobuf_put_varint (&sampler->labels, field.bytes.size);
	buffer_add (&sampler->labels, field.bytes.data, field.bytes.size);
      }
    else if (field.number == PPROF_SAMPLE_IS_FLAT)
      sampler->is_flat = reader->is_ours && field.value != 0;
    else if (field.number == PPROF_SAMPLE_COUNTS
	     && field.type == PROTOBUF_BYTES)
      sampler->counts = field.bytes;
  pprof_require (reader, !message.failed, N_ ("a field is malformed"));
  return pprof_require (reader, sampler->value_count == reader->value_count,
			N_ ("a sample has the wrong number of values"));
}

/* The second names are those of profiles that were converted from perf.  */
static struct task
decode_labels (struct sampler *sampler)
{
  struct pprof_reader *reader = sampler->reader;
  struct task task
      = { sampler->program,
	  .rank = sampler->is_flat ? RANK_NONE : sampler->profile->run.rank };
  struct pprof_message label
      = { reader, .rest = cursor_over (sampler->labels.data,
				       sampler->labels.size, false) };
  while (pprof_next (&label, PPROF_LABEL_NUMBER))
    {
      const char *key = pprof_text (&label, PPROF_LABEL_KEY);
      const char *text = pprof_optional (&label, PPROF_LABEL_STRING);
      uint32_t number = (uint32_t) pprof_get (&label, PPROF_LABEL_NUMBER);
      if (text != NULL
	  && (strcmp (key, PPROF_KEY_PROCESS) == 0
	      || strcmp (key, "comm") == 0))
	task.process_name = text;
      else if (strcmp (key, PPROF_KEY_THREAD) == 0
	       || strcmp (key, "thread_comm") == 0)
	task.thread_name = text;
      else if (strcmp (key, PPROF_KEY_PID) == 0)
	task.pid = number;
      else if (strcmp (key, PPROF_KEY_TID) == 0)
	task.tid = number;
      else if (text == NULL && strcmp (key, PPROF_KEY_RANK) == 0)
	task.rank = rank_of (number);
      else if (text != NULL && strcmp (key, PPROF_KEY_IDLE) == 0)
	task.is_idle = strcmp (text, "true") == 0;
    }
  if (sampler->is_flat)
    return (struct task){ .pid = task.pid, .rank = task.rank };
  if (task.thread_name == NULL)
    task.thread_name = reader->is_ours ? "" : task.process_name;
  return task;
}

static uint32_t
task_of (struct sampler *sampler)
{
  struct buffer labels = sampler->labels;
  if (sampler->last_task == PROFILE_NONE
      || labels.size != sampler->last_labels.size
      || (labels.size != 0
	  && memcmp (labels.data, sampler->last_labels.data, labels.size)
		 != 0))
    {
      struct task task = decode_labels (sampler);
      sampler->last_task = profile_task (sampler->profile, &task);
      sampler->labels = sampler->last_labels;
      sampler->last_labels = labels;
    }
  return sampler->last_task;
}

/* Bring the sample's figure of the metric at INDEX to our units, and check that sums will
   hold it.  Only the default metric is worth refusing the file for.  */
static bool
convert_figure (struct sampler *sampler, size_t index)
{
  struct pprof_reader *reader = sampler->reader;
  const struct metric *metric = &sampler->profile->metrics.items[index];
  struct pprof_column *column = &reader->columns[index];
  struct figure *figure = &sampler->figures[index];
  figure->samples = reader->is_ours && index != 0
			? cursor_uleb (&sampler->counts)
			: sampler->count;
  bool is_negative = figure->weight > INT64_MAX || figure->samples > INT64_MAX;
  bool fits = !__builtin_mul_overflow (figure->weight, column->scale,
				       &figure->weight);

  /* Without a count or a period, there is no telling how many samples were taken.  */
  if (reader->count_index == SIZE_MAX && metric->period != 0)
    figure->samples
	= figure->weight / metric->period
	  + (figure->weight != 0 && figure->weight < metric->period);
  column->is_spoilt
      |= is_negative || !fits
	 || figure->weight > INT64_MAX - sampler->sums[index].weight
	 || figure->samples > INT64_MAX - sampler->sums[index].samples;
  if (column->is_spoilt && index == sampler->profile->default_metric)
    {
      if (is_negative)
	pprof_refuse (reader,
		      _ ("'%s' has negative values, as a difference of "
			 "profiles does; give "
			 "one of them to -i and the other to --baseline"),
		      reader->name);
      pprof_require (reader, false, N_ ("its values are too large to sum"));
    }
  return !column->is_spoilt
	 && (figure->weight != 0 || (figure->samples != 0 && reader->is_ours));
}

static void
add_pending (struct sampler *sampler)
{
  struct profile *profile = sampler->profile;
  for (size_t i = 0; i < sampler->pending_count; i++)
    sampler->paths[i].locations
	= sampler->locations.items + sampler->pending[i].first;
  profile_follow_paths (profile, sampler->paths, sampler->pending_count);
  for (size_t i = 0; i < sampler->pending_count; i++)
    {
      const struct pending *sample = &sampler->pending[i];
      bool is_folded;
      struct total total
	  = { sample->task,
	      .stack = profile_path_stack (profile, sample->task,
					   sampler->paths[i], &is_folded) };
      profile->folded_samples
	  += is_folded
		 ? sample->figures[__builtin_ctz (sample->metrics)].samples
		 : 0;
      for (unsigned left = sample->metrics; left != 0; left &= left - 1)
	{
	  total.metric = (uint32_t) __builtin_ctz (left);
	  total.figure = sample->figures[total.metric];
	  pprof_read_moments (sampler->reader, &total,
			      profile_add_total (profile, total));
	}
    }
  sampler->pending_count = sampler->locations.count = 0;
}

/* Have the sample at hand added, with the figures of METRICS and without its first DROPPED
   locations.  */
static void
defer (struct sampler *sampler, unsigned metrics, size_t dropped)
{
  struct pending *sample = &sampler->pending[sampler->pending_count];
  sample->task = task_of (sampler);
  sample->metrics = metrics;
  sample->first = sampler->locations.count;
  memcpy (sample->figures, sampler->figures,
	  sampler->profile->metrics.count * sizeof *sample->figures);
  for (size_t i = dropped; i < sampler->stack.count; i++)
    VECTOR_PUSH (&sampler->locations, sampler->stack.items[i]);
  sampler->paths[sampler->pending_count++]
      = (struct stack_path){ profile_root (sampler->profile, sample->task),
			     .count
			     = (uint32_t) (sampler->stack.count - dropped) };
  if (sampler->pending_count == PROFILE_PATH_LIMIT)
    add_pending (sampler);
}

static void
read_sample (struct sampler *sampler, struct cursor message)
{
  struct pprof_reader *reader = sampler->reader;
  struct profile *profile = sampler->profile;
  if (!decode_sample (sampler, message))
    return;
  unsigned metrics = 0;
  for (uint32_t i = 0; i < profile->metrics.count; i++)
    if (convert_figure (sampler, i))
      {
	metrics |= 1U << i;
	figure_add (&sampler->sums[i], sampler->figures[i]);
      }
  if (metrics == 0 || reader->has_failed)
    return;
  size_t dropped = pprof_count_dropped (reader, sampler->stack.items,
					sampler->stack.count);
  if (sampler->stack.count == 0)
    VECTOR_PUSH (&sampler->stack, profile_unknown (profile, "[unknown]"));
  if (!pprof_require (
	  reader,
	  (profile->stacks.count == 0 || sampler->is_flat == profile->is_flat)
	      && (!sampler->is_flat || profile->metrics.count == 1),
	  N_ ("only some of its samples have stacks")))
    return;

  if (sampler->is_flat)
    profile_add_bin (profile, task_of (sampler), 0, sampler->stack.items[0],
		     sampler->figures[0]);
  else
    defer (sampler, metrics, dropped);
  /* Each task has a node, which no limit on stacks holds back.  */
  pprof_require (reader, profile->tasks.count <= PROFILE_NODE_LIMIT / 4,
		 N_ ("it has more than 1,500,000 threads"));
}

/* Read the arcs or the blocks, as FIELD says.  */
static void
read_counts (struct pprof_reader *reader, uint32_t field)
{
  struct profile *profile = reader->profile;
  uint64_t sum = 0;
  PPROF_FOREACH (arc, reader, field, PPROF_ARC_RANK)
    {
      uint64_t count = pprof_get (&arc, PPROF_ARC_COUNT);
      uint32_t to = location_of (reader, pprof_get (&arc, PPROF_ARC_TO));
      uint32_t from
	  = field == PPROF_ARC
		? location_of (reader, pprof_get (&arc, PPROF_ARC_FROM))
		: to;
      pprof_require (reader,
		     (profile->totals.count == 0 || profile->is_flat)
			 && profile->metrics.count == 1,
		     N_ ("only some of its samples have stacks"));
      if (!pprof_require (reader, count <= INT64_MAX - sum,
			  N_ ("its values are too large to sum")))
	return;
      sum += count;

      uint32_t caller = profile->locations.items[from].object;
      struct task task
	  = { .pid = (uint32_t) pprof_get (&arc, PPROF_ARC_PID),
	      .rank = pprof_to_rank (pprof_get (&arc, PPROF_ARC_RANK)) };
      if (field == PPROF_BLOCK)
	profile_add_block (profile, (struct block){ to, count });
      else if (pprof_require (reader,
			      caller == profile->locations.items[to].object
				  || profile->objects.items[caller].kind
					 == OBJECT_UNKNOWN,
			      N_ ("an arc joins two objects")))
	profile_add_arc (profile, (struct arc){ profile_task (profile, &task),
						0, from, to, count });
    }
}

void
pprof_read_samples (struct pprof_reader *reader, struct pprof_stream *stream)
{
  struct profile *profile = reader->profile;
  struct sampler sampler = { .reader = reader,
			     .profile = profile,
			     .program = "",
			     .last_task = PROFILE_NONE };
  if (!reader->is_ours)
    sampler.program
	= profile->objects.count != 0 && profile->objects.items[0].is_program
	      ? basename (profile->objects.items[0].path)
	      : "[unknown]";

  /* A tree that was stored near its limit must not be shortened again.  */
  size_t limit = profile->node_limit;
  profile->node_limit *= reader->is_ours ? 2 : 1;
  pprof_begin_times (reader);
  struct protobuf_field field;
  while (!reader->has_failed
	 && pprof_stream_next (stream, &field, reader->why))
    if (field.number == PPROF_SAMPLE)
      read_sample (&sampler, field.bytes);
  add_pending (&sampler);
  reader->has_failed |= stream->has_failed;
  profile->node_limit = limit;
  bool is_kept[PROFILE_METRIC_LIMIT];
  for (size_t i = 0; i < PROFILE_METRIC_LIMIT; i++)
    is_kept[i] = !reader->columns[i].is_spoilt || i == profile->default_metric;
  profile_keep_metrics (profile, is_kept);
  if (reader->is_ours)
    {
      read_counts (reader, PPROF_ARC);
      read_counts (reader, PPROF_BLOCK);
    }
  pprof_end_times (reader);

  free (sampler.stack.items);
  free (sampler.locations.items);
  free (sampler.labels.data);
  free (sampler.last_labels.data);
}
