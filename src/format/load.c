/* Reading saved profiles.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "format/load.h"

#include <dirent.h>

#include "analysis/flat.h"
#include "format/foreign.h"
#include "format/gmon/name.h"
#include "format/gmon/read.h"
#include "format/pprof/read.h"
#include "format/pprof/stream.h"
#include "input/locate.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/log.h"

#define PPROF_LIMIT_MIB 1024
#define FEW_COUNTS 1000000

/* The digest does not depend on the order of locations, or on how they were packed.  */
static bool
check_repeat (struct sum *sum, const struct records_file *file,
	      const struct profile *part, bool *is_repeat, struct failure *why)
{
  struct repeats_file clues
      = { .path = file->path,
	  .fd = file->fd,
	  .run = &part->run,
	  .samples = part->metrics.items[part->default_metric].samples };
  clues.digest = hash_bytes (&clues.samples, sizeof clues.samples, 0);
  VECTOR_FOREACH (total, &part->totals)
    {
      uint64_t vaddr = part->locations.items[profile_leaf (part, total)].vaddr;
      clues.digest
	  += total->figure.weight * hash_bytes (&vaddr, sizeof vaddr, 0);
    }
  return repeats_check (&sum->repeats, &clues, is_repeat, why);
}

static bool
load_pprof (struct sum *sum, const struct records_file *file,
	    struct failure *why)
{
  if (file->size > (uint64_t) PPROF_LIMIT_MIB << 20)
    return fail (why, 0,
		 _ ("'%s' is larger than the %u MiB that a pprof file may "
		    "have; save shorter runs"),
		 file->path, PPROF_LIMIT_MIB);
  size_t size = (size_t) file->size;
  unsigned char *bytes = xmalloc (size);
  struct profile *part = profile_begin ();
  if (sum->profile->times != NULL)
    part->times = times_begin (TIMES_SAVED_BUDGET);
  log_trace (TRACE_RECORDS, "%s: pprof, %zu bytes", file->path, size);
  bool ok = (file_read_at (file->fd, bytes, size, 0)
	     || fail (why, errno, _ ("cannot read '%s'"), file->path))
	    && pprof_read (bytes, size, file->path, part, why);
  free (bytes);
  bool is_repeat = false;
  ok = ok
       && sum_metrics (sum, file->path, part->metrics.items,
		       part->metrics.count, &part->run, why)
       && check_repeat (sum, file, part, &is_repeat, why);
  if (ok && !is_repeat)
    {
      locate_foreign (sum, file->path, part);
      ok = sum_profile (sum, file->path, part, why);
    }
  profile_end (part);
  return ok;
}

static bool
load_open_file (struct sum *sum, struct records_file *file,
		struct failure *why)
{
  unsigned char start[8192];
  size_t size = file->size < sizeof start ? (size_t) file->size : sizeof start;
  if (size == 0)
    return fail (why, 0, _ ("'%s' is empty; copy it again or repeat the run"),
		 file->path);
  if (!file_read_at (file->fd, start, size, 0))
    return fail (why, errno, _ ("cannot read '%s'"), file->path);
  if (size >= SELFMAG && memcmp (start, ELFMAG, SELFMAG) == 0)
    return fail (why, 0,
		 _ ("'%s' is a program, not a profile; name it with -x"),
		 file->path);
  const char *foreign = foreign_describe (start, size);
  if (foreign != NULL)
    return fail (why, 0, _ ("'%s' is %s"), file->path, foreign);
  if (!pprof_stream_is_zipped (start, size) && records_recognize (file))
    return gmon_read (sum, file, why);
  if (pprof_is_likely (start, size))
    return load_pprof (sum, file, why);
  return fail (why, 0,
	       _ ("'%s' is not a gmon file or a pprof file; give -i what -g, "
		  "--pprof or a -pg program wrote"),
	       file->path);
}

static bool
load_file (struct sum *sum, const char *path, struct failure *why)
{
  const struct input_options *options = sum->options;
  if (options->check_file != NULL
      && !options->check_file (options->context, path, why))
    return false;
  progress_step (&sum->progress, _ ("reading file %zu of %zu"),
		 sum->progress.done + 1, sum->progress.count);
  struct stat status;
  AUTO_CLOSE int fd = file_open_regular (AT_FDCWD, path, 0, &status);
  if (fd < 0 && (errno == EINVAL || errno == EISDIR))
    return fail (why, 0,
		 _ ("'%s' is not a regular file; save the profile in one"),
		 path);
  if (fd < 0)
    return fail (why, errno, _ ("cannot open '%s'"), path);
  log_line (LOG_BINARIES, _ ("reading %s"), path);
  struct records_file file
      = { .fd = fd, .size = (uint64_t) status.st_size, .path = path };
  return load_open_file (sum, &file, why)
	 && (!options->needs_times || sum->profile->times != NULL
	     || fail (why, 0,
		      _ ("'%s' has no times, which --time needs; record the "
			 "run again with --pprof"),
		      path));
}

/* Of the files in a folder, only the best kind is read, as the others may well
   hold the same samples.  */
enum kind
{
  KIND_OTHER,
  KIND_SUM,
  KIND_PLAIN,
  KIND_NAMED
};

static enum kind
kind_of (const char *name)
{
  struct gmon_name parts;
  uint32_t pid;
  if (gmon_name_parse (name, &parts) && strcmp (parts.extension, "out") == 0)
    return KIND_NAMED;
  if (strcmp (name, "gmon.out") == 0
      || (startswith (name, "gmon.out.") && gmon_name_number (name + 9, &pid)))
    return KIND_PLAIN;
  return strcmp (name, "gmon.sum") == 0 ? KIND_SUM : KIND_OTHER;
}

static int
is_profile_entry (const struct dirent *entry)
{
  return kind_of (entry->d_name) != KIND_OTHER;
}

static int
compare_entries (const struct dirent **a, const struct dirent **b)
{
  int order = COMPARE (kind_of ((*b)->d_name), kind_of ((*a)->d_name));
  return order ?: strcmp ((*a)->d_name, (*b)->d_name);
}

static bool
refuse_folder (const char *folder, struct failure *why)
{
  AUTO_FREE char *log = xasprintf ("%s/log.xml", folder);
  if (access (log, F_OK) == 0)
    return fail (
	why, 0,
	_ ("'%s' is a gprofng experiment; read it with 'gprofng display text "
	   "-functions', and save runs for -i with --pprof"),
	folder);
  return fail (why, 0,
	       _ ("'%s' holds no gmon files; name the folder of -o, or "
		  "the files themselves"),
	       folder);
}

static bool
load_folder (struct sum *sum, const char *folder, struct failure *why)
{
  struct dirent **entries;
  int count = scandir (folder, &entries, is_profile_entry, compare_entries);
  if (count < 0)
    return fail (why, errno, _ ("cannot list '%s'"), folder);
  bool ok = count != 0 || refuse_folder (folder, why);

  enum kind best = ok ? kind_of (entries[0]->d_name) : KIND_OTHER;
  sum->progress.count += (size_t) count - 1;
  const char *slash = basename (folder)[0] != '\0' ? "/" : "";
  for (int i = 0; i < count; i++)
    {
      AUTO_FREE char *path
	  = xasprintf ("%s%s%s", folder, slash, entries[i]->d_name);
      if (kind_of (entries[i]->d_name) == best)
	ok = ok && load_file (sum, path, why);
      else if (ok)
	log_warning (_ ("leaving out '%s', which may repeat the other files; "
			"name it to read it"),
		     path);
      free (entries[i]);
    }
  free (entries);
  return ok;
}

/* Return whether PATH goes with a gmon file, so that a glob brings it along.  */
static bool
is_companion (const char *path)
{
  struct gmon_name name;
  return gmon_name_parse (basename (path), &name) && name.is_companion;
}

static void
warn_of_gaps (const struct sum *sum)
{
  const struct profile *profile = sum->profile;
  repeats_warn (&sum->repeats);
  sum_repeat_warnings (sum);

  /* Counts of a large unit are exact enough where there are many.  */
  if (sum->gmon_counts < FEW_COUNTS
      && sum->gmon_counts < sum->gmon_samples / FLAT_SAMPLES_PER_COUNT / 2)
    log_warning (_ ("the gmon files, such as '%s', hold %" PRIu64
		    " samples as just %" PRIu64
		    " counts, so most were rounded away; repeat the run"),
		 sum->event_source, sum->gmon_samples, sum->gmon_counts);
  else if (profile->metrics.items[profile->default_metric].weight == 0
	   && profile->arcs.count + profile->blocks.count == 0)
    log_warning (_ ("'%s' holds no samples; repeat the run"),
		 sum->event_source);
}

bool
input_load (const char *const *paths, size_t count,
	    const struct input_options *options, struct profile *profile,
	    struct binaries *binaries, struct failure *why)
{
  struct sum sum
      = { .options = options, .profile = profile, .binaries = binaries };
  if (options->executable != NULL)
    {
      sum.executable = binaries_open (binaries, options->executable, why);
      if (sum.executable == NULL)
	return false;
    }

  size_t companions = 0;
  for (size_t i = 0; i < count; i++)
    companions += is_companion (paths[i]);
  bool ok = true;
  sum.progress = progress_begin (count - companions);
  for (size_t i = 0; ok && i < count; i++)
    {
      struct stat status;
      if (stat (paths[i], &status) == 0 && S_ISDIR (status.st_mode))
	ok = load_folder (&sum, paths[i], why);
      else if (companions == count || !is_companion (paths[i]))
	ok = load_file (&sum, paths[i], why);
    }
  progress_end (&sum.progress);
  if (ok && sum.event_source == NULL)
    ok = fail (why, 0, _ ("'%s' holds no samples; repeat the run"), paths[0]);
  ok = ok && locate_finish (&sum, why);
  if (ok)
    warn_of_gaps (&sum);
  sum_end (&sum);
  return ok;
}
