/* The samples of a pprof file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/reader.h"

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
  struct figure figure;
  bool is_flat;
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
  if (sampler->value_count == reader->weight_index)
    sampler->figure.weight = value;
  if (sampler->value_count == reader->count_index)
    sampler->figure.samples = value;
  sampler->value_count++;
}

static bool
decode_sample (struct sampler *sampler, struct cursor message)
{
  struct pprof_reader *reader = sampler->reader;
  sampler->stack.count = 0;
  sampler->labels.size = 0;
  sampler->value_count = 0;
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

/* Bring the sample's figures to our units, and check that sums will hold them.  */
static bool
convert_values (struct sampler *sampler)
{
  struct pprof_reader *reader = sampler->reader;
  struct profile *profile = sampler->profile;
  if (sampler->figure.weight > INT64_MAX
      || (reader->count_index != SIZE_MAX
	  && sampler->figure.samples > INT64_MAX))
    pprof_refuse (
	reader,
	_ ("'%s' has negative values, as a difference of profiles does; give "
	   "one of them to -i and the other to --baseline"),
	reader->name);
  bool fits = !__builtin_mul_overflow (sampler->figure.weight, reader->scale,
				       &sampler->figure.weight);
  if (reader->count_index == SIZE_MAX)
    {
      /* Without a period, there is no telling how many samples were taken.  */
      uint64_t period = profile->metric->period;
      sampler->figure.samples
	  = period == 0 ? 0
			: sampler->figure.weight / period
			      + (sampler->figure.weight != 0
				 && sampler->figure.weight < period);
    }
  return pprof_require (
      reader,
      fits && sampler->figure.weight <= INT64_MAX - profile->metric->weight
	  && sampler->figure.samples <= INT64_MAX - profile->metric->samples,
      N_ ("its values are too large to sum"));
}

static void
read_sample (struct sampler *sampler, struct cursor message)
{
  struct pprof_reader *reader = sampler->reader;
  struct profile *profile = sampler->profile;
  if (!decode_sample (sampler, message) || !convert_values (sampler)
      || (sampler->figure.weight == 0
	  && (sampler->figure.samples == 0 || !reader->is_ours)))
    return;
  size_t dropped = pprof_count_dropped (reader, sampler->stack.items,
					sampler->stack.count);
  if (sampler->stack.count == 0)
    VECTOR_PUSH (&sampler->stack, profile_unknown (profile, "[unknown]"));
  if (!pprof_require (reader,
		      profile->totals.count == 0
			  || sampler->is_flat == profile->is_flat,
		      N_ ("only some of its samples have stacks")))
    return;

  if (sampler->is_flat)
    profile_add_bin (profile, task_of (sampler), 0, sampler->stack.items[0],
		     sampler->figure);
  else
    profile_add_stack (profile, task_of (sampler), 0,
		       sampler->stack.items + dropped,
		       sampler->stack.count - dropped, sampler->figure);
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
      pprof_require (reader, profile->totals.count == 0 || profile->is_flat,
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
  struct protobuf_field field;
  while (!reader->has_failed
	 && pprof_stream_next (stream, &field, reader->why))
    if (field.number == PPROF_SAMPLE)
      read_sample (&sampler, field.bytes);
  reader->has_failed |= stream->has_failed;
  profile->node_limit = limit;
  if (reader->is_ours)
    {
      read_counts (reader, PPROF_ARC);
      read_counts (reader, PPROF_BLOCK);
    }

  free (sampler.stack.items);
  free (sampler.labels.data);
  free (sampler.last_labels.data);
}
