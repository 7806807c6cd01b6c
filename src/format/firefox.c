/* The Firefox Profiler's processed format.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "analysis/calltree.h"
#include "analysis/threads.h"
#include "output/json.h"
#include "output/output.h"
#include "profile/select.h"
#include "profile/state.h"
#include "util/gzip.h"
#include "util/log.h"
#include "util/sort.h"

/* The first in which threads share their tables.  The Profiler upgrades it on loading.  */
#define PROCESSED_VERSION 60
#define GECKO_VERSION 32

/* A sample there has no length, so a long wait is one for each such part of the run, or
   for longer parts where that would make more than so many in all.  */
#define WAIT_PARTS 2000
#define WAIT_PARTS_LIMIT 250000

enum category
{
  CATEGORY_OTHER,
  CATEGORY_PROGRAM,
  CATEGORY_LIBRARY,
  CATEGORY_KERNEL,
  CATEGORY_JIT,
  CATEGORY_PYTHON,
  CATEGORY_BLOCKED,
  CATEGORY_QUEUED
};

static const char *const categories[][2] = {
  [CATEGORY_OTHER] = { "Other", "grey" },
  [CATEGORY_PROGRAM] = { "Program", "orange" },
  [CATEGORY_LIBRARY] = { "Library", "blue" },
  [CATEGORY_KERNEL] = { "Kernel", "purple" },
  [CATEGORY_JIT] = { "JIT", "green" },
  [CATEGORY_PYTHON] = { "Python", "yellow" },
  [CATEGORY_BLOCKED] = { "Blocked", "transparent" },
  [CATEGORY_QUEUED] = { "Waiting for a CPU", "red" },
};

struct sample
{
  uint64_t time;
  uint64_t weight;
  uint32_t node;
};

/* Each function is a frame, and each node below a root is a stack.  */
struct writer
{
  FILE *stream;
  const struct profile *profile;
  struct calltree tree;
  /* For each total its node, and for each node its stack.  */
  uint32_t *leaves;
  uint32_t *stacks;
  struct intern strings;
  struct intern files;
  /* The length of a part of a wait.  */
  uint64_t step;
  /* Of the thread in hand.  */
  VECTOR (struct sample) samples;
};

static enum category
category_of (const struct profile *profile, uint32_t function)
{
  const struct object *object = profile_object_of (profile, function);
  const char *name = profile->functions.items[function].name;
  if (object->kind == OBJECT_STATES)
    return strcmp (name, STATE_QUEUED) == 0	 ? CATEGORY_QUEUED
	   : state_is_wait (name)		 ? CATEGORY_BLOCKED
	   : strcmp (name, STATE_IN_KERNEL) == 0 ? CATEGORY_KERNEL
						 : CATEGORY_OTHER;
  return object_is_kernel (object)	 ? CATEGORY_KERNEL
	 : object->kind == OBJECT_JIT	 ? CATEGORY_JIT
	 : object->kind == OBJECT_PYTHON ? CATEGORY_PYTHON
	 : object->kind != OBJECT_FILE	 ? CATEGORY_OTHER
	 : object->is_program		 ? CATEGORY_PROGRAM
					 : CATEGORY_LIBRARY;
}

/* Write the member NAME of a table: for each I below COUNT, what CELL does.  */
#define PUT_COLUMN(writer, name, count, cell)              \
 do                                                        \
  {                                                        \
   fprintf ((writer)->stream, "\"%s\":[", name);           \
   for (uint32_t i = 0; i < (count); i++)                  \
    {                                                      \
     fputs_unlocked (i != 0 ? "," : "", (writer)->stream); \
     cell;                                                 \
    }                                                      \
   fputs ("],", (writer)->stream);                         \
  }                                                        \
 while (false)

static void
put_word (struct writer *writer, const char *word)
{
  fputs_unlocked (word, writer->stream);
}

/* Write NUMBER, or null for PROFILE_NONE.  */
static void
put_index (struct writer *writer, uint32_t number)
{
  if (number == PROFILE_NONE)
    put_word (writer, "null");
  else
    json_put_number (writer->stream, '\0', number);
}

static void
put_string (struct writer *writer, const char *text)
{
  put_index (writer, intern_number (&writer->strings, text));
}

/* Write NUMBER followed by an EXPONENT, which may be empty.  */
static void
put_scaled (struct writer *writer, uint64_t number, const char *exponent)
{
  json_put_number (writer->stream, '\0', (int64_t) number);
  put_word (writer, exponent);
}

static void
put_constant (struct writer *writer, const char *name, size_t count,
	      const char *word)
{
  PUT_COLUMN (writer, name, count, put_word (writer, word));
}

static void
end_table (struct writer *writer, size_t count)
{
  fprintf (writer->stream, "\"length\":%zu},\n", count);
}

static void
put_remark (struct writer *writer, const struct remark *remark)
{
  fprintf (writer->stream,
	   "{\"label\":\"%s\",\"format\":\"string\",\"value\":",
	   remark->is_warning ? "Warning" : "Note");
  json_put_text (writer->stream, remark->text);
  putc ('}', writer->stream);
}

static void
put_meta (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  const struct metric *metric = profile->metric;
  uint64_t from = profile->stretch.from;
  uint64_t start_ns
      = profile->run.start_ns - MIN (profile->run.start_ns, from);
  uint64_t interval_ns = metric->frequency != 0
			     ? clock_reciprocal (metric->frequency)
			     : NS_PER_MS;
  fprintf (writer->stream,
	   "{\"meta\":{\"version\":%d,\"preprocessedProfileVersion\":%d,"
	   "\"processType\":0,"
	   "\"stackwalk\":1,\"symbolicated\":true,"
	   "\"symbolicationNotSupported\":true,\"usesOnlyOneStackType\":true,"
	   "\"sourceCodeIsNotOnSearchfox\":true,\"markerSchema\":[],"
	   "\"importedFrom\":\"" PACKAGE_NAME "\","
	   "\"startTime\":%" PRIu64 "e-6,\"interval\":%" PRIu64 "e-6,",
	   GECKO_VERSION, PROCESSED_VERSION, start_ns, MAX (interval_ns, 1));
  if (profile->times != NULL)
    fprintf (writer->stream,
	     "\"profilingStartTime\":%" PRIu64
	     "e-6,\"profilingEndTime\":%" PRIu64 "e-6,",
	     from,
	     from + select_length (profile)
		 + moment_tick_ns (profile->times->shift));
  if (metric_is_time (metric))
    put_word (writer, "\"sampleUnits\":{\"time\":\"ms\",\"eventDelay\":\"ms\","
		      "\"threadCPUDelta\":\"ns\"},");
  PUT_COLUMN (
      writer, "categories", COUNT_OF (categories),
      fprintf (
	  writer->stream,
	  "{\"name\":\"%s\",\"color\":\"%s\",\"subcategories\":[\"Other\"]}",
	  categories[i][0], categories[i][1]));
  put_word (writer, "\"extra\":[{");
  PUT_COLUMN (writer, "entries", profile->account.count,
	      put_remark (writer, &profile->account.items[i]));
  put_word (writer, "\"label\":\"Account\"}],\"product\":");
  json_put_text (writer->stream, metric_label (metric).text);
  put_word (writer, "},\n\"libs\":[],\"pages\":[],\"counters\":[],");
}

static void
put_functions (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  const struct function *functions = profile->functions.items;
  size_t count = profile->functions.count;
  put_word (writer, "\"funcTable\":{");
  PUT_COLUMN (writer, "name", count, put_string (writer, functions[i].name));
  PUT_COLUMN (writer, "resource", count,
	      json_put_number (writer->stream, '\0',
			       object_is_code (profile_object_of (profile, i))
				   ? (int64_t) functions[i].object
				   : -1));
  PUT_COLUMN (writer, "source", count,
	      put_index (writer, functions[i].file != NULL ? intern_number (
				     &writer->files, functions[i].file)
							   : PROFILE_NONE));
  PUT_COLUMN (writer, "lineNumber", count,
	      put_index (writer, functions[i].line ?: PROFILE_NONE));
  put_constant (writer, "columnNumber", count, "null");
  put_constant (writer, "isJS", count, "false");
  put_constant (writer, "relevantForJS", count, "false");
  end_table (writer, count);
}

static void
put_frames (struct writer *writer)
{
  size_t count = writer->profile->functions.count;
  put_word (writer, "\"frameTable\":{");
  PUT_COLUMN (writer, "func", count, put_index (writer, i));
  PUT_COLUMN (writer, "category", count,
	      put_index (writer, category_of (writer->profile, i)));
  put_constant (writer, "subcategory", count, "0");
  put_constant (writer, "address", count, "-1");
  put_constant (writer, "inlineDepth", count, "0");
  put_constant (writer, "innerWindowID", count, "0");
  put_constant (writer, "nativeSymbol", count, "null");
  put_constant (writer, "line", count, "null");
  put_constant (writer, "column", count, "null");
  end_table (writer, count);
}

static void
put_files (struct writer *writer)
{
  const struct object *objects = writer->profile->objects.items;
  size_t count = writer->profile->objects.count;
  put_word (writer, "\"resourceTable\":{");
  PUT_COLUMN (writer, "name", count,
	      put_string (writer, object_name (&objects[i])));
  put_constant (writer, "type", count, "1");
  put_constant (writer, "lib", count, "null");
  put_constant (writer, "host", count, "null");
  end_table (writer, count);

  count = writer->files.entries.count;
  put_word (writer, "\"sources\":{");
  PUT_COLUMN (writer, "filename", count,
	      put_string (writer, writer->files.entries.items[i].bytes));
  put_constant (writer, "uuid", count, "null");
  end_table (writer, count);
}

static void
put_stacks (struct writer *writer)
{
  const struct call_node *nodes = writer->tree.nodes;
  AUTO_FREE uint32_t *of_stack
      = xcalloc (writer->tree.count, sizeof *of_stack);
  uint32_t count = 0;
  for (uint32_t i = 0; i < writer->tree.count; i++)
    if (nodes[i].depth > CALLTREE_ROOT_DEPTH)
      of_stack[writer->stacks[i] = count++] = i;
    else
      writer->stacks[i] = PROFILE_NONE;
  put_word (writer, "\"stackTable\":{");
  PUT_COLUMN (writer, "frame", count,
	      put_index (writer, nodes[of_stack[i]].label));
  PUT_COLUMN (writer, "prefix", count,
	      put_index (writer, writer->stacks[nodes[of_stack[i]].parent]));
  end_table (writer, count);
}

static void
put_shared (struct writer *writer)
{
  put_word (writer, "\"shared\":{");
  put_functions (writer);
  put_frames (writer);
  put_files (writer);
  put_stacks (writer);
  PUT_COLUMN (
      writer, "stringArray", writer->strings.entries.count,
      json_put_text (writer->stream, writer->strings.entries.items[i].bytes));
  put_word (writer, "\"nativeSymbols\":{\"libIndex\":[],\"address\":[],"
		    "\"name\":[],\"functionSize\":[],\"length\":0}},\n");
}

/* Return the length of the parts of the waits in PROFILE, which has times.  */
static uint64_t
choose_step (const struct profile *profile)
{
  unsigned shift = profile->times->shift;
  double ticks = 0;
  VECTOR_FOREACH (total, &profile->totals)
    {
      AUTO (series_clear)
      struct series series = select_moments (profile, total);
      SERIES_FOREACH (each, &series)
	ticks += (double) (moment_tick_of (each.moment.stretch.to
					       - each.moment.stretch.from,
					   shift)
			   - 1);
    }
  double length = (double) moment_tick_of (select_length (profile), shift);
  return ((uint64_t) MIN (MAX (length / WAIT_PARTS, ticks / WAIT_PARTS_LIMIT),
			  length)
	  + 1)
	 * moment_tick_ns (shift);
}

static void
add_samples (struct writer *writer, uint32_t index)
{
  const struct profile *profile = writer->profile;
  const struct total *total = &profile->totals.items[index];
  if (profile->times == NULL)
    {
      VECTOR_ADD (&writer->samples, 0, total->figure.weight,
		  writer->leaves[index]);
      return;
    }
  uint64_t step = writer->step;
  AUTO (series_clear) struct series series = select_moments (profile, total);
  SERIES_FOREACH (each, &series)
    for (uint64_t time = each.moment.stretch.from;
	 time < each.moment.stretch.to; time += step)
      {
	uint64_t weight
	    = moment_part (&each.moment, (struct stretch){ time, time + step })
		  .weight;
	if (weight != 0)
	  VECTOR_ADD (&writer->samples, profile->stretch.from + time, weight,
		      writer->leaves[index]);
      }
}

/* Its graph divides by the time between two samples, so those of one tick are set apart.  */
static void
order_samples (struct writer *writer)
{
  const struct times *times = writer->profile->times;
  uint64_t tick_ns = moment_tick_ns (times != NULL ? times->shift : 0);
  struct sample *samples = writer->samples.items;
  SORT_VECTOR (&writer->samples);
  for (size_t first = 0, end = 0; first < writer->samples.count; first = end)
    {
      while (end < writer->samples.count
	     && samples[end].time == samples[first].time)
	end++;
      for (size_t i = first; i < end; i++)
	samples[i].time += figure_share (tick_ns, i - first, end - first);
    }
}

static uint64_t
cpu_time_of (const struct writer *writer, const struct sample *sample)
{
  return category_of (writer->profile, writer->tree.nodes[sample->node].label)
		 < CATEGORY_BLOCKED
	     ? sample->weight
	     : 0;
}

static void
put_samples (struct writer *writer)
{
  const struct metric *metric = writer->profile->metric;
  const struct sample *samples = writer->samples.items;
  size_t count = writer->samples.count;
  bool is_time = metric_is_time (metric);
  bool is_bytes
      = metric->unit_name != NULL && strcmp (metric->unit_name, "bytes") == 0;
  fprintf (writer->stream, "\"samples\":{\"weightType\":\"%s\",",
	   is_time    ? "tracing-ms"
	   : is_bytes ? "bytes"
		      : "samples");
  PUT_COLUMN (writer, "time", count,
	      put_scaled (writer, samples[i].time, "e-6"));
  PUT_COLUMN (writer, "stack", count,
	      put_index (writer, writer->stacks[samples[i].node]));
  PUT_COLUMN (writer, "weight", count,
	      put_scaled (writer, samples[i].weight, is_time ? "e-6" : ""));
  if (is_time)
    PUT_COLUMN (writer, "threadCPUDelta", count,
		put_scaled (writer, cpu_time_of (writer, &samples[i]), ""));
  end_table (writer, count);
}

/* Ids must differ, though ranks on two hosts may have the same, and other tools may give none.  */
static void
put_thread (struct writer *writer, const struct threads_row *row,
	    uint32_t index, bool has_ids)
{
  FILE *stream = writer->stream;
  putc ('{', stream);
  put_samples (writer);
  fprintf (stream,
	   "\"pid\":\"%" PRIu32 "\",\"tid\":%" PRIu32
	   ",\"isMainThread\":%s,\"processName\":",
	   has_ids ? row->pid : row->process + 1,
	   has_ids ? row->tid : index + 1,
	   row->pid == row->tid ? "true" : "false");
  AUTO_FREE char *name
      = row->rank != RANK_NONE
	    ? xasprintf ("%s, rank %" PRId32, row->process_name, row->rank)
	    : NULL;
  json_put_text (stream, name ?: row->process_name);
  put_word (writer, ",\"name\":");
  json_put_text (stream, row->name);
  put_word (writer, ",\"processType\":\"default\",\"processStartupTime\":0,"
		    "\"processShutdownTime\":null,"
		    "\"registerTime\":0,\"unregisterTime\":null,"
		    "\"pausedRanges\":[],\"markers\":{\"data\":[],"
		    "\"name\":[],\"startTime\":[],\"endTime\":[],\"phase\":[],"
		    "\"category\":[],\"length\":0}}");
}

static bool
has_distinct_ids (const struct threads *threads)
{
  AUTO (map_clear) struct map seen = { 0 };
  VECTOR_FOREACH (row, &threads->rows)
    if (row->tid == 0
	|| (*map_at (&seen, map_pair (row->is_idle, row->tid)))++ != 0)
      return false;
  return true;
}

static void
put_threads (struct writer *writer)
{
  const struct profile *profile = writer->profile;
  AUTO (threads_end) struct threads threads;
  threads_begin (&threads, profile);
  bool has_ids = has_distinct_ids (&threads);
  size_t count = profile->totals.count;
  AUTO_FREE struct sort_pair *order = threads_order (&threads, profile);

  put_word (writer, "\"threads\":[");
  for (size_t i = 0; i < count;)
    {
      uint32_t row = (uint32_t) order[i].key;
      put_word (writer, i != 0 ? ",\n" : "");
      for (writer->samples.count = 0; i < count && order[i].key == row; i++)
	add_samples (writer, (uint32_t) order[i].index);
      order_samples (writer);
      put_thread (writer, &threads.rows.items[row], row, has_ids);
    }

  /* It refuses a profile without a thread.  */
  if (count == 0)
    put_thread (writer, &(struct threads_row){ "", "", .rank = RANK_NONE }, 0,
		false);
  put_word (writer, "]}\n");
}

static bool
firefox_write (const struct output_job *job, struct failure *why UNUSED)
{
  const struct profile *profile = job->profile;
  const char *extension = strrchr (job->argument, '.');
  bool is_zipped = extension != NULL && strcmp (extension, ".gz") == 0;
  struct writer writer
      = { is_zipped ? gzip_open (job->stream) : job->stream, profile,
	  .leaves = xcalloc (profile->totals.count, sizeof (uint32_t)) };
  writer.tree = calltree_make (
      profile, (struct calltree_options){ .inlines = job->options->inlines,
					  .leaves = writer.leaves });
  writer.stacks = xcalloc (writer.tree.count, sizeof (uint32_t));
  if (profile->times == NULL)
    log_warning (_ ("the profile has no times, so '%s' has every sample at "
		    "the start; record the run again to get a timeline"),
		 job->argument);
  else
    writer.step = choose_step (profile);

  put_meta (&writer);
  put_shared (&writer);
  put_threads (&writer);

  if (is_zipped)
    fclose (writer.stream);
  free (writer.tree.nodes);
  free (writer.leaves);
  free (writer.stacks);
  free (writer.samples.items);
  intern_clear (&writer.strings);
  intern_clear (&writer.files);
  return true;
}

const struct output_format firefox_output = {
  .name = "firefox",
  .argument = N_ ("FILE"),
  .doc
  = N_ ("Write JSON for the Firefox Profiler, gzipped if FILE ends in .gz"),
  .target = TO_FILE,
  .needs = NEED_STACKS | NEED_SYMBOLS | NEED_IDS | NEED_TIMES
	   | NEED_ACTIVE_THREADS | NEED_PYTHON_ALONE,
  .write = firefox_write,
};
