/* Reading a gmon file together with the files beside it.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/gmon/read.h"

#include "format/gmon/counts.h"
#include "format/gmon/elfutils.h"
#include "format/gmon/name.h"
#include "format/gmon/sidecar.h"
#include "input/locate.h"
#include "util/alloc.h"
#include "util/clock.h"
#include "util/hash.h"
#include "util/log.h"

/* Of glibc's -pg.  */
#define PG_RATE 100

/* A shorter one in a name, without a JSON file, is likelier to be a pid.  */
#define SHORTEST_ID 16

struct source
{
  struct records_file *file;
  struct records_summary summary;
  struct sidecar sidecar;
  /* NULL for a plain file, which does not say what it is about.  */
  const char *build_id;
  struct gmon_name name;
  char *json;
  char *exe;
  struct counts_meaning meaning;

  bool is_of_elfutils;
};

/* Find and read what lies beside the file.  */
static bool
read_companions (struct source *source, struct failure *why)
{
  const char *path = source->file->path;
  const char *base = basename (path);
  int stem = (int) strlen (path);
  if (stem > 4 && strcmp (path + stem - 4, ".out") == 0)
    stem -= 4;
  bool is_named = gmon_name_parse (base, &source->name);
  source->json = xasprintf ("%.*s.json", stem, path);
  source->exe = is_named ? xasprintf ("%.*sgmon.%s.exe", (int) (base - path),
				      path, source->name.build_id)
			 : xasprintf ("%.*s.exe", stem, path);
  if (!sidecar_read (source->json, &source->sidecar, why))
    return false;

  const char *id = source->sidecar.build_id;
  if (id != NULL
      && (id[0] == '\0' || id[strspn (id, "0123456789abcdef")] != '\0'
	  || strlen (id) > NAME_MAX / 2 + 1
	  || (is_named && strcmp (id, source->name.build_id) != 0)))
    return fail (why, 0,
		 _ ("the build-id in '%s' does not match '%s'; put back the "
		    "right file, or remove it"),
		 source->json, path);
  if (id == NULL && is_named && strlen (source->name.build_id) >= SHORTEST_ID)
    id = source->name.build_id;
  source->build_id = id;
  source->file->may_be_empty
      = source->sidecar.build_id != NULL && source->sidecar.version == 0;

  /* GMON_OUT_PREFIX ends the name with the pid.  */
  const char *dot = strrchr (base, '.');
  if (id == NULL && dot != NULL)
    gmon_name_number (dot + 1, &source->name.pid);
  return true;
}

/* Check the records with WORD_SIZE or, if they fit only that, with the other.  */
static bool
scan (struct source *source, unsigned word_size, struct failure *why)
{
  struct records_file *file = source->file;
  struct failure other;
  if (file->is_bsd)
    return records_read (file, NULL, &source->summary, why);
  file->word_size = word_size == 4 ? 4 : 8;
  if (records_read (file, NULL, &source->summary, why))
    return true;
  /* Version 0 does not show its byte order.  */
  for (int attempt = 1; attempt < 4; attempt++)
    {
      if (attempt == 2)
	file->big_endian = !file->big_endian;
      file->word_size = (word_size == 4) == (attempt == 2) ? 4 : 8;
      if (records_read (file, NULL, &source->summary, &other))
	return true;
    }
  return false;
}

/* Without its binary, the histograms are all that shows where the code of OBJECT
   is, which we need to write it again.  */
static void
guess_layout (const struct source *source, struct object *object)
{
  struct segment segment = { source->summary.low, 0, 0 };
  uint64_t high = source->summary.high;
  if (object->segments.count > 1)
    return;
  if (object->segments.count == 1)
    {
      const struct segment *old = object->segments.items;
      segment.vaddr = MIN (old->vaddr, segment.vaddr);
      high = MAX (old->vaddr + old->size, high);
    }
  segment.size = high - segment.vaddr;
  segment.offset = segment.vaddr;
  object->segments.count = 0;
  VECTOR_PUSH (&object->segments, segment);
  object->machine = source->sidecar.machine;
  object->word_size = source->file->word_size;
  object->big_endian = source->file->big_endian;
}

static bool
find_named_object (struct sum *sum, struct source *source, struct failure *why)
{
  const struct sidecar *sidecar = &source->sidecar;
  uint32_t index = profile_object (
      sum->profile, OBJECT_FILE,
      sidecar->path != NULL && sidecar->path[0] != '\0' ? sidecar->path
							: source->exe,
      source->build_id, 0);
  source->meaning.object = index;
  sum->profile->objects.items[index].is_program |= sidecar->is_program;
  sum->profile->objects.items[index].id_is_made |= sidecar->id_is_made;
  locate_object (sum, index, source->exe, true);

  struct object *object = &sum->profile->objects.items[index];
  if (!scan (source,
	     object->binary != NULL ? object->word_size : sidecar->word_size,
	     why))
    return false;
  if (object->binary == NULL)
    guess_layout (source, object);
  else if (object->binary->kind == BINARY_KERNEL)
    object->kind = OBJECT_KERNEL;
  return true;
}

static bool
find_plain_object (struct sum *sum, struct source *source, struct failure *why)
{
  /* A bad file is the better thing to complain of.  */
  struct failure absence;
  struct binary *binary
      = locate_program (sum, source->file->path, source->exe, &absence);
  if (!scan (source, binary != NULL ? binary->word_size : 8, why))
    return false;
  if (binary == NULL)
    return fail (why, 0, "%s", absence.message);
  source->meaning.object = binary_object (sum->profile, binary);
  sum->profile->objects.items[source->meaning.object].is_program = true;
  return true;
}

/* Return whether the arcs count calls.  Sampling profilers write bins of one or
   two bytes; glibc writes one histogram with bins of about four.  */
static bool
counts_calls (const struct source *source)
{
  const struct records_histogram *first = &source->summary.first;
  uint64_t span = first->high - first->low;
  if (source->build_id != NULL)
    return source->sidecar.has_calls;
  if (first->bins == 0 || span > 2 * (uint64_t) first->bins)
    return true;
  return span == 2 * (uint64_t) first->bins && first->rate == PG_RATE
	 && source->summary.histograms == 1;
}

/* Fill the meaning of the counts, and *EVENT.  */
static void
interpret (struct source *source, struct metric *event, struct intern *strings)
{
  const struct sidecar *sidecar = &source->sidecar;
  const struct records_histogram *first = &source->summary.first;
  struct counts_meaning *meaning = &source->meaning;
  meaning->has_calls = counts_calls (source);
  meaning->rate = first->rate ?: PG_RATE;
  *event = sidecar->event;
  source->is_of_elfutils
      = sidecar->version == 0 && elfutils_read_metric (first, event, strings);
  if (source->is_of_elfutils)
    {
      meaning->is_time = metric_is_time (event);
      meaning->unit = event->period;
      meaning->has_return_addresses = true;
      return;
    }
  meaning->is_time
      = first->rate == 0 || strcmp (first->dimension, "seconds") == 0;

  /* The JSON file has the exact period, of which the rate is a rounding.  */
  double ratio = (double) sidecar->unit * meaning->rate / 1e9;
  bool is_exact = sidecar->unit != 0
		  && (!meaning->is_time || (ratio > 0.998 && ratio < 1.002));
  meaning->unit = is_exact	     ? sidecar->unit
		  : meaning->is_time ? clock_reciprocal (meaning->rate)
				     : 1;
  event->gmon_unit = meaning->is_time ? 1 : meaning->unit;
  if (event->name == NULL)
    event->name = meaning->is_time ? "cpu-clock" : first->dimension;
  metric_set_unit (event, meaning->is_time, event->unit_name, strings);
  if (!is_exact)
    event->period = meaning->unit;
  else if ((event->period != meaning->unit || sidecar->samples == 0)
	   && sidecar->weight != 0 && sidecar->samples <= sidecar->weight)
    {
      meaning->is_weighted = true;
      meaning->sample_density
	  = (double) sidecar->samples / (double) sidecar->weight;
    }
}

static bool
is_not_of (const struct source *source, const struct object *object,
	   const char *reason, struct failure *why)
{
  return fail (why, 0,
	       _ ("'%s' does not match '%s': %s; give -x the build that "
		  "wrote it"),
	       source->file->path, object->path, reason);
}

/* A plain file has no build-id, but another program seldom fits its addresses.  */
static bool
check_totals (const struct source *source, const struct object *object,
	      const struct counts_totals *totals, struct failure *why)
{
  const struct records_summary *summary = &source->summary;
  if (source->sidecar.version != 0 && summary->arcs == 0
      && totals->weight + source->meaning.unit < source->sidecar.weight)
    return fail (why, 0,
		 _ ("'%s', offset %" PRIu64 ": the file is cut short, as it "
		    "has fewer samples than '%s' says; copy it again"),
		 source->file->path, source->file->size, source->json);
  if (source->is_of_elfutils && totals->has_full_bin)
    log_warning (_ ("'%s' has counts that its writer stopped at 65535, so the "
		    "hottest code had more time than is shown; profile again "
		    "with this program"),
		 source->file->path);
  if (source->build_id != NULL)
    return true;
  if (totals->stray_weight > totals->weight / 2
      || totals->stray_arcs > totals->arcs / 2)
    return is_not_of (source, object,
		      _ ("its addresses lie outside that program's code"),
		      why);

  /* The histogram of -pg ends where the code does.  A segment that holds the
     file's headers may have data after that.  */
  const struct segment *last
      = &object->segments.items[object->segments.count - 1];
  uint64_t end = last->vaddr + last->size;
  if (source->meaning.has_calls && summary->histograms == 1
      && summary->low < last->vaddr && last->offset != 0
      && (summary->high < end || summary->high >= end + 16))
    log_warning (_ ("'%s' is about code that ends at 0x%" PRIx64 ", but that "
		    "of '%s' ends at 0x%" PRIx64 ", so names may be wrong; "
		    "give -x the build that wrote it"),
		 source->file->path, summary->high, object->path, end);
  return true;
}

static bool
check_repeat (struct sum *sum, const struct source *source, bool *is_repeat,
	      struct failure *why)
{
  const struct sidecar *sidecar = &source->sidecar;
  const char *id = source->build_id ?: "";
  uint64_t counts[] = { sidecar->samples, sidecar->weight };
  struct repeats_file file
      = { .path = source->file->path,
	  .fd = source->file->fd,
	  .run = &sidecar->run,
	  .run_id = sidecar->has_run_id ? sidecar->run_key : 0,
	  .part = hash_text (id, sidecar->pid) | 1,
	  .samples = sidecar->samples,
	  .digest = hash_bytes (counts, sizeof counts, 0) };
  return repeats_check (&sum->repeats, &file, is_repeat, why);
}

static bool
add_source (struct sum *sum, struct source *source, struct failure *why)
{
  const struct records_file *file = source->file;
  const struct object *object
      = &sum->profile->objects.items[source->meaning.object];
  if (source->summary.histograms + source->summary.arcs
	  + source->summary.blocks
      == 0)
    return true;

  /* elfutils writes words of its own size, whatever the object's.  */
  if ((file->word_size != object->word_size
       && (source->build_id == NULL || file->word_size < object->word_size))
      || file->big_endian != object->big_endian)
    return is_not_of (source, object,
		      _ ("they differ in word size or byte order"), why);

  struct metric event;
  interpret (source, &event, &sum->profile->strings);
  bool is_repeat;
  if (!records_check_bins (file, &source->summary, why)
      || !sum_metrics (sum, file->path, &event, 1, &source->sidecar.run, why)
      || !check_repeat (sum, source, &is_repeat, why))
    return false;
  if (is_repeat)
    return true;
  if (source->is_of_elfutils && object->binary != NULL)
    source->meaning.load_base = elfutils_load_base (file, object->binary);
  struct profile_run run = source->sidecar.run;
  if (source->sidecar.version == 0)
    run.max_frames = 1;
  sum_flatten (sum);
  source->meaning.task = profile_task (
      sum->profile,
      &(struct task){ .pid = sum->options->per_process ? source->name.pid : 0,
		      .rank = run.rank });
  sum_run (sum, &run, source->sidecar.run_key);
  struct counts_totals totals;
  if (!counts_add (sum, file, &source->meaning, &totals, why))
    return false;
  if (source->meaning.is_weighted)
    {
      sum->gmon_counts += totals.weight / source->meaning.unit;
      sum->gmon_samples += source->sidecar.samples;
    }
  return check_totals (source,
		       &sum->profile->objects.items[source->meaning.object],
		       &totals, why);
}

bool
gmon_read (struct sum *sum, struct records_file *file, struct failure *why)
{
  struct source source = { .file = file };
  bool ok
      = read_companions (&source, why)
	&& (source.build_id != NULL ? find_named_object (sum, &source, why)
				    : find_plain_object (sum, &source, why))
	&& add_source (sum, &source, why);
  sidecar_end (&source.sidecar);
  free (source.json);
  free (source.exe);
  return ok;
}
