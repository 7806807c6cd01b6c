/* A flame graph: the page in page/, with a profile in it as JSON.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/calltree.h"
#include "output/json.h"
#include "output/output.h"
#include "page/tracks.h"
#include "profile/select.h"
#include "util/alloc.h"

#define DATA_PLACE "@DATA@"

static const unsigned char page[] = {
#include <flamegraph_page.inc>
  0
};

/* Objects and functions are numbered as they are met, so that the page does
   not depend on their order in the profile.  Object 0 is that of tasks.  */
struct writer
{
  FILE *stream;
  const struct profile *profile;
  struct calltree tree;
  /* From key_of a node.  The top is function 0.  */
  struct map function_numbers;
  VECTOR (uint32_t) objects;
  struct map object_numbers;
  /* From the address of a name to how many functions have it.  */
  struct map namesakes;
};

static const char *
kind_name (const struct object *object)
{
  static const char *const names[]
      = { [OBJECT_FILE] = "library", [OBJECT_KERNEL] = "kernel",
	  [OBJECT_JIT] = "jit",	     [OBJECT_UNKNOWN] = "unknown",
	  [OBJECT_MARKS] = "mark",   [OBJECT_STATES] = "state",
	  [OBJECT_PYTHON] = "python" };
  if (object_is_kernel (object))
    return names[OBJECT_KERNEL];
  return object->is_program ? "program" : names[object->kind];
}

static uint64_t
key_of (const struct calltree *tree, const struct call_node *node)
{
  return node->depth != CALLTREE_ROOT_DEPTH
	     ? (uint64_t) node->label << 1
	     : (uint64_t) (uintptr_t) calltree_name (tree, node) << 1 | 1;
}

static void
put_function (struct writer *writer, const struct call_node *node)
{
  FILE *stream = writer->stream;
  const char *name = calltree_name (&writer->tree, node);
  fputs (",\n[", stream);
  json_put_text (stream, name[0] != '\0' ? name : "[unnamed]");
  if (node->depth == CALLTREE_ROOT_DEPTH)
    {
      fputs (",0,\"\"]", stream);
      return;
    }

  const struct function *function
      = &writer->profile->functions.items[node->label];
  uint64_t *object = map_at (&writer->object_numbers, function->object);
  if (*object == 0)
    {
      VECTOR_PUSH (&writer->objects, function->object);
      *object = writer->objects.count;
    }
  fprintf (stream, ",%" PRIu64 ",", *object);
  AUTO_FREE char *source
      = function->file != NULL && function->line != 0
	    ? xasprintf ("%s:%" PRIu32, function->file, function->line)
	    : NULL;
  json_put_text (stream, source ?: function->file ?: "");
  if (map_get (&writer->namesakes, (uintptr_t) function->name) > 1)
    {
      putc (',', stream);
      json_put_text (stream, function->linkage_name);
    }
  putc (']', stream);
}

static void
put_tables (struct writer *writer)
{
  FILE *stream = writer->stream;
  fputs ("\"functions\":[[\"all\",0,\"\"]", stream);
  VECTOR_FOREACH (function, &writer->profile->functions)
    ++*map_at (&writer->namesakes, (uintptr_t) function->name);
  for (uint32_t i = 1; i < writer->tree.count; i++)
    {
      const struct call_node *node = &writer->tree.nodes[i];
      uint64_t next = writer->function_numbers.count + 1;
      uint64_t *number
	  = map_at (&writer->function_numbers, key_of (&writer->tree, node));
      if (*number != 0)
	continue;
      *number = next;
      put_function (writer, node);
    }

  fputs ("],\n\"objects\":[[\"task\",\"\"]", stream);
  VECTOR_FOREACH (index, &writer->objects)
    {
      const struct object *object = &writer->profile->objects.items[*index];
      fprintf (stream, ",\n[\"%s\",", kind_name (object));
      json_put_text (stream, object->path);
      putc (']', stream);
    }
  fputs ("],\n", stream);
}

static uint64_t
common_divisor (const struct calltree *tree)
{
  uint64_t divisor = 0;
  for (size_t i = 0; i < tree->count; i++)
    for (uint64_t other = tree->nodes[i].self.weight; other != 0;)
      {
	uint64_t rest = divisor % other;
	divisor = other;
	other = rest;
      }
  return divisor ?: 1;
}

static void
put_nodes (struct writer *writer)
{
  uint64_t unit = common_divisor (&writer->tree);
  fprintf (writer->stream, "\"unit\":%" PRIu64 ",\"nodes\":[0,0,0", unit);
  for (uint32_t i = 1; i < writer->tree.count; i++)
    {
      const struct call_node *node = &writer->tree.nodes[i];
      fprintf (
	  writer->stream, ",%" PRIu32 ",%" PRIu64 ",%" PRIu64, node->depth,
	  map_get (&writer->function_numbers, key_of (&writer->tree, node)),
	  node->self.weight / unit);
    }
  putc (']', writer->stream);
}

/* Write what data.js calls RunData.  */
static void
put_run (const struct output_job *job, const struct profile *profile,
	 const struct threads *threads)
{
  const struct profile_run *run = &profile->run;
  AUTO_FREE uint32_t *leaves = xcalloc (profile->totals.count, sizeof *leaves);
  struct calltree_options options
      = { job->options->threads ? CALLTREE_THREAD_NAMES
				: CALLTREE_PROCESS_NAMES,
	  .inlines = job->options->inlines, .leaves = leaves };
  struct writer writer
      = { job->stream, profile, .tree = calltree_make (profile, options) };
  fprintf (job->stream,
	   "{\"samples\":%" PRIu64 ",\"lost\":%" PRIu64 ",\"seconds\":%" PRIu64
	   "e-9,\"lostWeight\":%.0f,\"marksCuts\":%s,\n",
	   profile->metric->samples, run->lost, run->duration_ns,
	   profile_lost_weight (profile),
	   run->max_frames != 0 ? "true" : "false");
  if (profile->metric->samples == 0
      && metric_sample_weight (profile->metric) != 0)
    fprintf (job->stream, "\"sampleWeight\":%.0f,",
	     metric_sample_weight (profile->metric));
  put_tables (&writer);
  put_nodes (&writer);
  tracks_put_moments (job->stream, profile, threads, leaves);
  putc ('}', job->stream);

  free (writer.tree.nodes);
  free (writer.objects.items);
  map_clear (&writer.function_numbers);
  map_clear (&writer.object_numbers);
  map_clear (&writer.namesakes);
}

/* Write the members of what data.js calls a Metric.  BASELINE may be NULL.  THREADS are those of both.  */
static void
put_metric (const struct output_job *job, const struct profile *profile,
	    const struct profile *baseline, const struct threads *threads)
{
  fputs ("\"event\":", job->stream);
  json_put_text (job->stream, profile->metric->name);
  fputs (",\"eventUnit\":", job->stream);
  json_put_text (job->stream, profile->metric->unit_name ?: "");
  fprintf (job->stream, ",\"isTime\":%s,\"runs\":[",
	   metric_is_time (profile->metric) ? "true" : "false");
  put_run (job, profile, &threads[0]);
  if (baseline != NULL)
    {
      putc (',', job->stream);
      put_run (job, baseline, &threads[1]);
    }
  putc (']', job->stream);
}

/* Return the metric of BASELINE, which may be NULL, to compare METRIC with; or NULL.
   Release it with select_end.  */
static const struct profile *
select_counterpart (const struct profile *baseline,
		    const struct metric *metric)
{
  if (baseline == NULL)
    return NULL;
  uint32_t index = metric_find_same (baseline->metrics.items,
				     baseline->metrics.count, metric);
  return index < baseline->metrics.count && index != select_metric (baseline)
	     ? select_other (baseline, index)
	     : NULL;
}

static void
put_other_metrics (const struct output_job *job, const struct threads *threads)
{
  const char *separator = ",\"others\":[";
  for (uint32_t i = 0; i < job->profile->metrics.count; i++)
    if (i != select_metric (job->profile))
      {
	const struct profile *profile = select_other (job->profile, i);
	const struct profile *baseline
	    = select_counterpart (job->baseline, profile->metric);
	fprintf (job->stream, "%s{", separator);
	put_metric (job, profile, baseline, threads);
	putc ('}', job->stream);
	separator = ",";
	select_end (baseline);
	select_end (profile);
      }
  if (job->profile->metrics.count > 1)
    putc (']', job->stream);
}

static bool
flamegraph_check (const struct output_job *job, struct failure *why)
{
  return job->baseline == NULL || !job->baseline->is_flat
	 || fail (why, 0,
		  _ ("--flamegraph needs a baseline with whole stacks, which "
		     "gmon files do not hold; save it with --pprof"));
}

static bool
flamegraph_write (const struct output_job *job, struct failure *why UNUSED)
{
  struct threads threads[2] = { 0 };
  threads_begin (&threads[0], job->profile);
  if (job->baseline != NULL)
    threads_begin (&threads[1], job->baseline);
  const char *text = (const char *) page;
  const char *place = strstr (text, DATA_PLACE);
  fwrite (text, 1, (size_t) (place - text), job->stream);
  putc ('{', job->stream);
  put_metric (job, job->profile, job->baseline, threads);
  put_other_metrics (job, threads);
  fprintf (job->stream, ",\n\"showsIdle\":%s,\"byThread\":%s,\"recordings\":[",
	   job->options->with_idle ? "true" : "false",
	   job->options->threads ? "true" : "false");
  tracks_put_recording (job->stream, job->profile, &threads[0]);
  if (job->baseline != NULL)
    {
      putc (',', job->stream);
      tracks_put_recording (job->stream, job->baseline, &threads[1]);
    }
  fputs ("]}", job->stream);
  threads_end (&threads[0]);
  threads_end (&threads[1]);
  fputs (place + strlen (DATA_PLACE), job->stream);
  return true;
}

const struct output_format flamegraph_output = {
  .name = "flamegraph",
  .argument = N_ ("FILE"),
  .doc = N_ ("Write a flame graph with a timeline as one HTML page"),
  .target = TO_FILE,
  .sequel = SEQUEL_BROWSER,
  .needs
  = NEED_STACKS | NEED_SYMBOLS | NEED_PYTHON_ALONE | NEED_IDS | NEED_TIMES,
  .serves = SERVES_BASELINE,
  .check = flamegraph_check,
  .write = flamegraph_write,
};
