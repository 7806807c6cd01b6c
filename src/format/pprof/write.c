/* A whole profile as pprof's gzipped profile.proto.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/pprof/schema.h"
#include "output/layout.h"
#include "output/output.h"
#include "profile/python.h"
#include "profile/select.h"
#include "util/alloc.h"
#include "util/gzip.h"
#include "util/protobuf.h"
#include "util/sort.h"
#include "util/text.h"

#define CHUNK_SIZE 65536

struct writer
{
  const struct profile *profile;
  struct layout layout;
  struct intern strings;
  /* From a function and a file to the id of their entry.  */
  struct map function_ids;
  /* The encoded labels of each task, once it has had a sample.  */
  struct buffer *labels;
  /* What has not been compressed yet.  */
  struct buffer out;
  /* The moments that are not in OUT yet, and for each metric the last.  */
  struct buffer moments;
  struct moment_coder coders[PROFILE_METRIC_LIMIT];
  FILE *stream;
  uint64_t size;
};

static void
flush (struct writer *writer)
{
  fwrite (writer->out.data, 1, writer->out.size, writer->stream);
  writer->size += writer->out.size;
  writer->out.size = 0;
}

/* End a field of the outermost message.  */
static void
finish_field (struct writer *writer, size_t start)
{
  protobuf_close (&writer->out, start);
  if (writer->out.size >= CHUNK_SIZE)
    flush (writer);
}

static uint32_t
string_index (struct writer *writer, const char *text)
{
  return text != NULL ? intern_number (&writer->strings, text) : 0;
}

static void
put_number (struct writer *writer, uint32_t field, uint64_t value)
{
  protobuf_put_number (&writer->out, field, value);
}

static void
put_string (struct writer *writer, uint32_t field, const char *text)
{
  put_number (writer, field, string_index (writer, text));
}

static void
put_bytes (struct writer *writer, uint32_t field, const void *bytes,
	   size_t size)
{
  size_t start = protobuf_open (&writer->out, field);
  buffer_add (&writer->out, bytes, size);
  finish_field (writer, start);
}

static void
put_type (struct writer *writer, uint32_t field, const struct metric *metric)
{
  size_t start = protobuf_open (&writer->out, field);
  put_string (writer, PPROF_TYPE_NAME, metric_type (metric));
  put_string (writer, PPROF_TYPE_UNIT, metric_unit_word (metric) ?: "count");
  finish_field (writer, start);
}

static void
put_comment (struct writer *writer, char *text)
{
  put_string (writer, PPROF_COMMENT, text);
  free (text);
}

static void
put_metric (struct writer *writer, const struct metric *metric)
{
  put_string (writer, PPROF_RUN_EVENT, metric->name);
  put_string (writer, PPROF_RUN_GIVEN, metric->given);
  put_string (writer, PPROF_RUN_DECODED, metric->decoded);
  put_number (writer, PPROF_RUN_FREQUENCY, metric->frequency);
  put_number (writer, PPROF_RUN_GMON_UNIT, metric->gmon_unit);
}

static void
put_later_metrics (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  for (size_t i = 1; i < profile->metrics.count; i++)
    {
      size_t start = protobuf_open (&writer->out, PPROF_METRIC);
      put_metric (writer, &profile->metrics.items[i]);
      put_number (writer, PPROF_RUN_PERIOD, profile->metrics.items[i].period);
      finish_field (writer, start);
    }
  if (profile->metrics.count > 1)
    put_string (writer, PPROF_DEFAULT_TYPE, metric_type (profile->metric));
}

static int
version_for (const struct profile *profile)
{
  if (python_is_in (profile))
    return 3;
  VECTOR_FOREACH (object, &profile->objects)
    if (object->kind == OBJECT_STATES)
      return 2;
  return profile->metrics.count > 1 ? 2 : 1;
}

static void
put_heading (struct writer *writer)
{
  const struct metric *metric = writer->profile->metrics.items;
  const struct profile_run *run = &writer->profile->run;
  put_type (writer, PPROF_SAMPLE_TYPE, &(struct metric){ .name = "samples" });
  VECTOR_FOREACH (each, &writer->profile->metrics)
    put_type (writer, PPROF_SAMPLE_TYPE, each);
  put_type (writer, PPROF_PERIOD_TYPE, metric);
  put_number (writer, PPROF_PERIOD, metric->period);
  put_number (writer, PPROF_TIME, run->start_ns);
  put_number (writer, PPROF_DURATION, run->duration_ns);
  put_comment (writer, xasprintf (PPROF_VERSION_COMMENT "%d",
				  version_for (writer->profile)));
  if (run->lost != 0)
    put_comment (writer, xasprintf ("Lost samples: %" PRIu64, run->lost));

  size_t start = protobuf_open (&writer->out, PPROF_RUN);
  put_metric (writer, metric);
  put_number (writer, PPROF_RUN_MAX_FRAMES, run->max_frames);
  put_number (writer, PPROF_RUN_RECEIVED, run->received);
  put_number (writer, PPROF_RUN_LOST, run->lost);
  put_number (writer, PPROF_RUN_THROTTLED, run->throttled_ns);
  put_number (writer, PPROF_RUN_FOLDED, writer->profile->folded_samples);
  put_number (writer, PPROF_RUN_RANK, pprof_from_rank (run->rank));
  put_number (writer, PPROF_RUN_HAS_CALLS, writer->profile->has_calls);
  put_number (writer, PPROF_RUN_SKIPPED, run->skipped);
  put_number (writer, PPROF_RUN_PAUSED, run->paused_ns);
  finish_field (writer, start);
  put_later_metrics (writer);
  VECTOR_FOREACH (remark, &writer->profile->account)
    {
      start = protobuf_open (&writer->out, PPROF_REMARK);
      put_string (writer, PPROF_REMARK_TEXT, remark->text);
      put_number (writer, PPROF_REMARK_IS_WARNING, remark->is_warning);
      finish_field (writer, start);
    }
}

/* A path such as that of -x would mean nothing in another folder.  */
static void
put_path (struct writer *writer, uint32_t field, const struct object *object)
{
  AUTO_FREE char *whole
      = object->binary != NULL && strchr ("/[", object->path[0]) == NULL
	    ? binary_live_path (object->binary)
	    : NULL;
  put_string (writer, field, whole ?: object->path);
}

static void
put_object (struct writer *writer, size_t index)
{
  const struct object *object = &writer->profile->objects.items[index];
  size_t start = protobuf_open (&writer->out, PPROF_OBJECT);
  put_number (writer, PPROF_OBJECT_KIND, object->kind);
  put_path (writer, PPROF_OBJECT_PATH, object);
  put_string (writer, PPROF_OBJECT_BUILD_ID, object->build_id);
  put_number (writer, PPROF_OBJECT_ID_IS_MADE, object->id_is_made);
  put_number (writer, PPROF_OBJECT_IS_PROGRAM, object->is_program);
  put_number (writer, PPROF_OBJECT_MACHINE, object->machine);
  put_number (writer, PPROF_OBJECT_WORD_SIZE, object->word_size);
  put_number (writer, PPROF_OBJECT_BIG_ENDIAN, object->big_endian);
  put_number (writer, PPROF_OBJECT_BIN_SIZE, object->bin_size);
  put_number (writer, PPROF_OBJECT_BIAS, writer->layout.objects[index].bias);
  VECTOR_FOREACH (segment, &object->segments)
    {
      size_t inner = protobuf_open (&writer->out, PPROF_OBJECT_SEGMENT);
      put_number (writer, PPROF_SEGMENT_VADDR, segment->vaddr);
      put_number (writer, PPROF_SEGMENT_SIZE, segment->size);
      put_number (writer, PPROF_SEGMENT_OFFSET, segment->offset);
      protobuf_close (&writer->out, inner);
    }
  finish_field (writer, start);
}

static void
put_mapping (struct writer *writer, size_t index)
{
  const struct layout_mapping *mapping = &writer->layout.mappings.items[index];
  const struct object *object
      = &writer->profile->objects.items[mapping->object];
  size_t start = protobuf_open (&writer->out, PPROF_MAPPING);
  put_number (writer, PPROF_MAPPING_ID, index + 1);
  put_number (writer, PPROF_MAPPING_START, mapping->start);
  put_number (writer, PPROF_MAPPING_LIMIT, mapping->start + mapping->size);
  put_number (writer, PPROF_MAPPING_OFFSET, mapping->offset);
  put_path (writer, PPROF_MAPPING_FILE, object);
  /* pprof would turn down the right file for lacking an id that we made.  */
  if (!object->id_is_made)
    put_string (writer, PPROF_MAPPING_BUILD_ID, object->build_id);
  /* Without these it would replace our names by its own.  */
  for (uint32_t flag = PPROF_MAPPING_HAS_FUNCTIONS;
       flag <= PPROF_MAPPING_HAS_INLINES; flag++)
    put_number (writer, flag, true);
  put_number (writer, PPROF_MAPPING_OBJECT, mapping->object + 1);
  finish_field (writer, start);
}

static uint64_t
function_key (struct writer *writer, const struct source_frame *frame)
{
  return map_pair (frame->function, string_index (writer, frame->file));
}

static void
put_function (struct writer *writer, const struct source_frame *frame,
	      uint64_t id)
{
  const struct function *function
      = &writer->profile->functions.items[frame->function];
  size_t start = protobuf_open (&writer->out, PPROF_FUNCTION);
  put_number (writer, PPROF_FUNCTION_ID, id);
  put_string (writer, PPROF_FUNCTION_NAME, function->name);
  put_string (writer, PPROF_FUNCTION_LINKAGE_NAME, function->linkage_name);
  put_string (writer, PPROF_FUNCTION_FILE, frame->file);
  put_number (writer, PPROF_FUNCTION_OBJECT, function->object + 1);
  put_number (writer, PPROF_FUNCTION_SCOPE, function->scope);
  put_number (writer, PPROF_FUNCTION_IS_NAMELESS, function->is_nameless);
  if (function->file == frame->file)
    put_number (writer, PPROF_FUNCTION_LINE, function->line);
  else
    {
      put_number (writer, PPROF_FUNCTION_IS_ELSEWHERE, true);
      put_string (writer, PPROF_FUNCTION_OWN_FILE, function->file);
      put_number (writer, PPROF_FUNCTION_OWN_LINE, function->line);
    }
  finish_field (writer, start);
}

/* They keep their order, so that outputs break ties alike after reading.  */
static void
put_functions (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  AUTO_FREE struct sort_pair *uses
      = xcalloc (profile->frames.count, sizeof *uses);
  for (size_t i = 0; i < profile->frames.count; i++)
    uses[i]
	= (struct sort_pair){ function_key (writer, &profile->frames.items[i]),
			      i };
  sort_by_key (uses, profile->frames.count, sizeof *uses);
  uint64_t id = 0;
  for (size_t i = 0; i < profile->frames.count; i++)
    if (i == 0 || uses[i].key != uses[i - 1].key)
      {
	*map_at (&writer->function_ids, uses[i].key) = ++id;
	put_function (writer, &profile->frames.items[uses[i].index], id);
      }
}

static void
put_location (struct writer *writer, size_t index)
{
  const struct location *at = &writer->profile->locations.items[index];
  uint32_t mapping = layout_find (&writer->layout, at);
  size_t start = protobuf_open (&writer->out, PPROF_LOCATION);
  put_number (writer, PPROF_LOCATION_ID, index + 1);
  if (mapping != PROFILE_NONE)
    put_number (writer, PPROF_LOCATION_MAPPING, mapping + 1);
  else
    put_number (writer, PPROF_LOCATION_OBJECT, at->object + 1);
  put_number (writer, PPROF_LOCATION_ADDRESS,
	      at->vaddr + writer->layout.objects[at->object].bias);
  for (size_t i = 0; i < at->frame_count; i++)
    {
      const struct source_frame *frame
	  = &profile_frames (writer->profile, at)[i];
      size_t inner = protobuf_open (&writer->out, PPROF_LOCATION_LINE);
      put_number (
	  writer, PPROF_LINE_FUNCTION,
	  map_get (&writer->function_ids, function_key (writer, frame)));
      put_number (writer, PPROF_LINE_NUMBER, frame->line);
      put_number (writer, PPROF_LINE_DISCRIMINATOR, frame->discriminator);
      protobuf_close (&writer->out, inner);
    }
  finish_field (writer, start);
}

/* pprof drops a zero that has no unit, so that is no label unless it has
   one.  */
static void
put_label (struct writer *writer, const char *key, uint32_t field,
	   uint64_t value, const char *unit)
{
  if (value == 0 && unit == NULL)
    return;
  size_t start = protobuf_open (&writer->out, PPROF_SAMPLE_LABEL);
  put_string (writer, PPROF_LABEL_KEY, key);
  put_number (writer, field, value);
  put_string (writer, PPROF_LABEL_UNIT, unit);
  protobuf_close (&writer->out, start);
}

static void
put_labels (struct writer *writer, const struct task *task)
{
  put_label (writer, PPROF_KEY_PROCESS, PPROF_LABEL_STRING,
	     string_index (writer, task->process_name), NULL);
  put_label (writer, PPROF_KEY_THREAD, PPROF_LABEL_STRING,
	     string_index (writer, task->thread_name), NULL);
  put_label (writer, PPROF_KEY_PID, PPROF_LABEL_NUMBER, task->pid, NULL);
  put_label (writer, PPROF_KEY_TID, PPROF_LABEL_NUMBER, task->tid, NULL);
  if (task->rank != RANK_NONE)
    put_label (writer, PPROF_KEY_RANK, PPROF_LABEL_NUMBER,
	       (uint64_t) task->rank, PPROF_KEY_RANK);
  if (task->is_idle)
    put_label (writer, PPROF_KEY_IDLE, PPROF_LABEL_STRING,
	       string_index (writer, "true"), NULL);
}

/* Put the stack of TOTAL, with the FIGURES of each metric.  */
static void
put_sample (struct writer *writer, const struct total *total,
	    const struct figure *figures)
{
  const struct profile *profile = writer->profile;
  size_t start = protobuf_open (&writer->out, PPROF_SAMPLE);
  if (profile->is_flat)
    put_number (writer, PPROF_SAMPLE_LOCATION,
		profile_leaf (profile, total) + 1);
  else
    {
      size_t ids = protobuf_open (&writer->out, PPROF_SAMPLE_LOCATION);
      for (const struct stack_node *node
	   = &profile->stacks.items[total->stack];
	   node->parent != PROFILE_NONE;
	   node = &profile->stacks.items[node->parent])
	protobuf_put_varint (&writer->out, node->location + 1);
      protobuf_close (&writer->out, ids);
    }

  size_t values = protobuf_open (&writer->out, PPROF_SAMPLE_VALUE);
  protobuf_put_varint (&writer->out, figures[0].samples);
  for (size_t i = 0; i < profile->metrics.count; i++)
    protobuf_put_varint (&writer->out, figures[i].weight);
  protobuf_close (&writer->out, values);
  if (profile->metrics.count > 1)
    {
      size_t counts = protobuf_open (&writer->out, PPROF_SAMPLE_COUNTS);
      for (size_t i = 1; i < profile->metrics.count; i++)
	protobuf_put_varint (&writer->out, figures[i].samples);
      protobuf_close (&writer->out, counts);
    }

  struct buffer *labels = &writer->labels[total->task];
  size_t first_label = writer->out.size;
  buffer_add (&writer->out, labels->data, labels->size);
  if (labels->size == 0)
    {
      put_labels (writer, &profile->tasks.items[total->task]);
      buffer_add (labels, writer->out.data + first_label,
		  writer->out.size - first_label);
    }
  put_number (writer, PPROF_SAMPLE_IS_FLAT, profile->is_flat);
  finish_field (writer, start);
}

static void
put_arc (struct writer *writer, uint32_t field, const struct arc *arc)
{
  size_t start = protobuf_open (&writer->out, field);
  if (field == PPROF_ARC)
    put_number (writer, PPROF_ARC_FROM, arc->from + 1);
  put_number (writer, PPROF_ARC_TO, arc->to + 1);
  put_number (writer, PPROF_ARC_COUNT, arc->count);
  if (field == PPROF_ARC)
    {
      const struct task *task = &writer->profile->tasks.items[arc->task];
      put_number (writer, PPROF_ARC_PID, task->pid);
      put_number (writer, PPROF_ARC_RANK, pprof_from_rank (task->rank));
    }
  finish_field (writer, start);
}

static void
put_moments (struct writer *writer)
{
  struct buffer *moments = &writer->moments;
  for (size_t at = 0; at < moments->size; at += CHUNK_SIZE)
    put_bytes (writer, PPROF_MOMENTS, moments->data + at,
	       MIN (moments->size - at, CHUNK_SIZE));
  moments->size = 0;
}

static void
add_moments (struct writer *writer, const struct total *total)
{
  if (writer->profile->times == NULL)
    return;
  AUTO (series_clear)
  struct series series = select_moments (writer->profile, total);
  series_put (&series, &writer->coders[total->metric], &writer->moments);
  if (writer->moments.size >= CHUNK_SIZE)
    put_moments (writer);
}

static void
put_times (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  put_moments (writer);
  size_t start = protobuf_open (&writer->out, PPROF_TIMES);
  put_number (writer, PPROF_TIMES_SHIFT, profile->times->shift);
  put_number (writer, PPROF_TIMES_LENGTH, select_length (profile));
  for (enum times_gap gap = 0; gap < GAPS; gap++)
    {
      AUTO (series_clear) struct series series = select_gaps (profile, gap);
      size_t inner = protobuf_open (&writer->out, PPROF_TIMES_GAP);
      series_put (&series, &(struct moment_coder){ 0 }, &writer->out);
      protobuf_close (&writer->out, inner);
    }
  finish_field (writer, start);
}

/* The totals of the selected metric and those of the others are both in the order of their
   stacks.  */
static void
put_totals (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  const struct total *totals = profile->totals.items;
  const struct total *others = profile->others.items;
  for (size_t i = 0, j = 0;
       i < profile->totals.count || j < profile->others.count;)
    {
      const struct total *of_metric[PROFILE_METRIC_LIMIT] = { NULL };
      struct figure figures[PROFILE_METRIC_LIMIT] = { 0 };
      const struct total *first
	  = j == profile->others.count
		    || (i < profile->totals.count
			&& totals[i].stack <= others[j].stack)
		? &totals[i++]
		: &others[j++];
      of_metric[first->metric] = first;
      for (; j < profile->others.count && others[j].stack == first->stack; j++)
	of_metric[others[j].metric] = &others[j];
      for (size_t metric = 0; metric < profile->metrics.count; metric++)
	if (of_metric[metric] != NULL)
	  {
	    figures[metric] = of_metric[metric]->figure;
	    add_moments (writer, of_metric[metric]);
	  }
      put_sample (writer, first, figures);
    }
}

static void
put_samples (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  writer->labels = xcalloc (profile->tasks.count, sizeof *writer->labels);
  put_totals (writer);
  for (size_t i = 0; i < profile->tasks.count; i++)
    free (writer->labels[i].data);
  free (writer->labels);
  if (profile->times != NULL)
    put_times (writer);
  VECTOR_FOREACH (arc, &profile->arcs)
    put_arc (writer, PPROF_ARC, arc);
  VECTOR_FOREACH (block, &profile->blocks)
    put_arc (writer, PPROF_BLOCK,
	     &(struct arc){ .to = block->location, .count = block->count });
}

/* Strict readers refuse invalid UTF-8, and pprof prints names as they are.  */
static void
put_strings (struct writer *writer)
{
  VECTOR_FOREACH (entry, &writer->strings.entries)
    {
      uint32_t field = PPROF_STRING;
      if (text_safe_length (entry->bytes) != entry->size)
	{
	  AUTO_FREE char *safe = text_escape (entry->bytes);
	  put_bytes (writer, PPROF_STRING, safe, strlen (safe));
	  field = PPROF_RAW_STRING;
	}
      put_bytes (writer, field, entry->bytes, entry->size);
    }
}

static bool
pprof_write (const struct output_job *job, struct failure *why)
{
  const struct profile *profile = job->profile;
  struct writer writer
      = { .profile = profile, .stream = gzip_open (job->stream) };
  layout_begin (&writer.layout, profile);
  string_index (&writer, "");

  put_heading (&writer);
  for (size_t i = 0; i < profile->objects.count; i++)
    put_object (&writer, i);
  for (size_t i = 0; i < writer.layout.mappings.count; i++)
    put_mapping (&writer, i);
  put_functions (&writer);
  for (size_t i = 0; i < profile->locations.count; i++)
    put_location (&writer, i);
  put_samples (&writer);
  put_strings (&writer);
  flush (&writer);

  fclose (writer.stream);
  layout_end (&writer.layout);
  intern_clear (&writer.strings);
  map_clear (&writer.function_ids);
  free (writer.out.data);
  free (writer.moments.data);
  return writer.size <= PPROF_SIZE_LIMIT
	 || fail (why, 0,
		  _ ("'%s' would pass the 2 GiB that pprof's format allows; "
		     "lower -n or -F"),
		  job->argument);
}

const struct output_format pprof_output = {
  .name = "pprof",
  .argument = N_ ("FILE"),
  .doc = N_ ("Write the whole profile for pprof, or for -i"),
  .target = TO_FILE,
  .sequel = SEQUEL_STACKS,
  .needs = NEED_SYMBOLS | NEED_LINES | NEED_IDS | NEED_TIMES,
  .write = pprof_write,
};
