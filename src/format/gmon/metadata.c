/* The JSON file that goes with a gmon file.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/metadata.h"

#include <json-c/json.h>
#include <time.h>

#include "format/gmon/sidecar.h"
#include "store/debugfile.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/text.h"

#define JSON_LIMIT (1 << 20)

/* These files get shared, so nothing goes in that tells of the host, the user,
   the command line or the environment.  */

static void
add_text (json_object *parent, const char *key, const char *text)
{
  AUTO_FREE char *safe = text != NULL ? text_escape (text) : NULL;
  json_object_object_add (parent, key,
			  safe != NULL ? json_object_new_string (safe) : NULL);
}

static void
add_number (json_object *parent, const char *key, uint64_t number)
{
  json_object_object_add (
      parent, key, json_object_new_int64 ((int64_t) MIN (number, INT64_MAX)));
}

static void
add_seconds (json_object *parent, const char *key, uint64_t ns)
{
  /* Spelled by hand, since printf follows the locale.  */
  char text[32];
  snprintf (text, sizeof text, "%llu.%06u",
	    (unsigned long long) (ns / NS_PER_SECOND),
	    (unsigned) (ns % NS_PER_SECOND / 1000));
  json_object_object_add (parent, key,
			  json_object_new_double_s (clock_seconds (ns), text));
}

/* The note is JSON, from a file that we cannot trust.  */
static void
add_package (json_object *root, struct binary *binary)
{
  AUTO (elffile_close) struct elffile file = { 0 };
  AUTO_FREE char *note
      = binary != NULL && elffile_open (&file, binary_fd (binary))
	    ? elffile_package (&file)
	    : NULL;
  json_object *parsed = note != NULL ? json_tokener_parse (note) : NULL;
  json_object *package = NULL;
  if (json_object_is_type (parsed, json_type_object))
    {
      package = json_object_new_object ();
      struct json_object_iterator end = json_object_iter_end (parsed);
      for (struct json_object_iterator at = json_object_iter_begin (parsed);
	   !json_object_iter_equal (&at, &end); json_object_iter_next (&at))
	{
	  AUTO_FREE char *key = text_escape (json_object_iter_peek_name (&at));
	  add_text (
	      package, key,
	      json_object_get_string (json_object_iter_peek_value (&at)));
	}
    }
  json_object_object_add (root, "package", package);
  json_object_put (parsed);
}

static void
add_object (json_object *root, const struct object *object, const char *path)
{
  const struct arch *arch = arch_find (object->machine, object->word_size);
  add_text (root, "buildid", object->build_id);
  json_object_object_add (root, "buildid-from-contents",
			  json_object_new_boolean (object->id_is_made));
  add_text (root, "mainfile", path);
  add_text (root, "debugfile",
	    object->binary != NULL ? debugfile_path (object->binary, false)
				   : NULL);
  json_object_object_add (root, "program",
			  json_object_new_boolean (object->is_program));
  add_text (root, "architecture", arch != NULL ? arch->name : "unknown");
  add_number (root, "elf-machine", object->machine);
  add_number (root, "word-size", object->word_size);
  add_package (root, object->binary);
}

static void
add_event (json_object *root, const struct metric *metric,
	   const struct gmon_scale *scale)
{
  add_text (root, "event", metric->name);
  if (metric->unit_name != NULL)
    add_text (root, "event-unit", metric->unit_name);
  if (metric->given != NULL)
    {
      add_text (root, "libpfm-event", metric->given);
      add_text (root, "libpfm-event-decoded", metric->decoded);
    }
  json_object_object_add (root, "branch-record",
			  json_object_new_boolean (false));
  add_number (root, "frequency", metric->frequency);
  add_number (root, "period", metric->period);
  add_text (root, "dimension", scale->dimension);
  add_number (root, "rate", scale->rate);
  add_number (root, "events-per-count", scale->unit);
}

static void
add_run (json_object *root, const struct profile_run *run)
{
  char start[40] = "";
  struct tm parts;
  time_t seconds = (time_t) (run->start_ns / NS_PER_SECOND);
  if (gmtime_r (&seconds, &parts) != NULL)
    strftime (start, sizeof start, "%Y-%m-%dT%H:%M:%SZ", &parts);
  add_text (root, "start", run->start_ns != 0 ? start : NULL);
  add_seconds (root, "duration", run->duration_ns);
  if (run->rank != RANK_NONE)
    add_number (root, "rank", (uint64_t) run->rank);
  add_number (root, "maxframes", run->max_frames);
  add_number (root, "run-received", run->received);
  add_number (root, "run-lost", run->lost);
  add_number (root, "run-skipped", run->skipped);
  add_seconds (root, "run-throttled", run->throttled_ns);
  if (run->paused_ns != 0)
    add_seconds (root, "run-paused", run->paused_ns);
}

/* The caller frees the result.  */
static char *
run_id_text (const struct output_options *options)
{
  return xasprintf ("%016" PRIx64, options->run_id);
}

bool
gmon_is_of_this_run (const struct output_job *job, const char *name)
{
  AUTO_FREE char *id = run_id_text (job->options);
  AUTO_FREE struct buffer text = { 0 };
  AUTO_CLOSE int fd
      = file_open_regular (job->folder->fd, name, O_NOFOLLOW, NULL);
  return fd >= 0 && file_read_all (fd, JSON_LIMIT, &text)
	 && strstr ((const char *) text.data, id) != NULL;
}

void
gmon_describe (FILE *stream, const struct output_job *job,
	       const struct object *object, const char *path, uint32_t pid,
	       const struct flat_object *flat, const struct gmon_scale *scale)
{
  static const char *const splits[] = { [GMON_SPLIT_EVEN] = "even",
					[GMON_SPLIT_NONE] = "none",
					[GMON_SPLIT_FLEX] = "flex" };
  json_object *root = alloc_checked (json_object_new_object ());
  add_number (root, "format-version", GMON_FORMAT_VERSION);
  add_object (root, object, path);
  add_event (root, job->profile->metric, scale);
  add_text (root, "hist-split", splits[job->options->split]);
  add_number (root, "samples", flat->sum.samples);
  add_number (root, "total-events", flat->sum.weight);
  add_number (root, "external-arcs", flat->foreign_arcs);
  add_text (root, "arcs", job->profile->has_calls ? "calls" : "samples");
  if (pid != 0)
    add_number (root, "pid", pid);
  add_run (root, &job->profile->run);
  AUTO_FREE char *id = run_id_text (job->options);
  add_text (root, "run-id", job->options->run_id != 0 ? id : NULL);

  const char *text = json_object_to_json_string_ext (
      root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED
		| JSON_C_TO_STRING_NOSLASHESCAPE);
  if (text == NULL)
    alloc_failed ();
  fprintf (stream, "%s\n", text);
  json_object_put (root);
}
