/* A folder of gmon files, which runs may share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <dirent.h>

#include "format/gmon/coverage.h"
#include "format/gmon/exe.h"
#include "format/gmon/metadata.h"
#include "format/gmon/name.h"
#include "format/gmon/syms.h"
#include "profile/split.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

/* A rank that finds so many numbers taken goes on from its own, so that thousands
   of ranks do not each try the names of all the others.  */
#define CROWD 16

/* The files of one object and process, written but not yet under their names.
   Only the first set of a build-id has the last two.  */
struct set
{
  const char *build_id;
  uint32_t pid;
  unsigned word_size;
  /* The number in its names, while it has any.  */
  uint32_t number;
  struct atomic_file out;
  struct atomic_file json;
  struct atomic_file exe;
  struct atomic_file syms;
};

struct writer
{
  const struct output_job *job;
  struct gmon_scale scale;
  VECTOR (struct set) sets;
  /* The build-ids that have sets, and the names that those have been given.  */
  struct intern ids;
  struct intern names;
  /* From the first name of a kind of set to the next number to try.  */
  struct intern stems;
  struct map next_numbers;
  bool has_numbered;
  /* Whether an earlier file of ours has another rate or event.  */
  bool has_other_scale;
  /* The first failure is the one that is told.  */
  bool has_failed;
  struct failure *why;
  struct failure later;
};

static struct gmon_name_text
name_of (const struct set *set, uint32_t number, const char *extension)
{
  return gmon_name_format (set->build_id, set->pid, number, extension);
}

static struct gmon_name_text
shared_name (const struct set *set, const char *extension)
{
  return gmon_name_format (set->build_id, 0, 0, extension);
}

static struct failure *
next_failure (struct writer *writer)
{
  return writer->has_failed ? &writer->later : writer->why;
}

static void
discard (struct set *set)
{
  atomic_file_discard (&set->out);
  atomic_file_discard (&set->json);
  atomic_file_discard (&set->exe);
  atomic_file_discard (&set->syms);
}

/* Return a path that leads to the build of OBJECT, or NULL.  A copy in a gmon
   folder does not count, as it may be the very file that we replace.  */
static char *
lasting_path (const struct object *object)
{
  struct gmon_name name;
  AUTO_FREE char *path
      = object->binary != NULL ? binary_live_path (object->binary) : NULL;
  bool is_copy = path != NULL && gmon_name_parse (basename (path), &name)
		 && strcmp (name.extension, "exe") == 0;
  return path == NULL || is_copy ? NULL : xstrdup (path);
}

/* Make the files that all the sets of a build-id share, if they are wanted.  A copy
   of the binary may be part of an input, so only a live run replaces that.  */
static bool
prepare_shared (const struct output_job *job, struct binary *binary,
		const char *path, struct set *set, struct failure *why)
{
  const struct output_options *options = job->options;
  struct gmon_name_text exe = shared_name (set, "exe");
  struct gmon_name_text syms = shared_name (set, "syms");
  if (((options->force && options->run_id != 0 && !options->is_rewrite)
       || gmon_exe_is_needed (job->folder, exe.text, binary))
      && !gmon_exe_prepare (&set->exe, job->folder, exe.text, binary, path,
			    why))
    return false;

  /* Only the last write of a run may have names from a server.  */
  struct stat status;
  if (!options->gprof_symbols
      || (!(options->is_rewrite ? !options->is_interim : options->force)
	  && fstatat (job->folder->fd, syms.text, &status, AT_SYMLINK_NOFOLLOW)
		 == 0))
    return true;
  if (!atomic_file_begin (&set->syms, job->folder, syms.text, 0666, why))
    return false;
  gmon_list_symbols (set->syms.stream, binary);
  return atomic_file_finish (&set->syms, syms.text, why);
}

/* Say that the folder will lack what gprof needs of OBJECT, whose file we lack.  */
static void
warn_of_no_exe (const struct output_job *job, const struct object *object,
		const struct set *set)
{
  struct stat status;
  struct gmon_name_text exe = shared_name (set, "exe");
  if (job->options->run_id != 0
      || fstatat (job->folder->fd, exe.text, &status, 0) == 0)
    return;
  if (object->kind == OBJECT_KERNEL)
    log_warning (_ ("no %s, so the code of %s has no names there; only -o on "
		    "a live run saves the kernel's symbols"),
		 exe.text, object->path);
  else
    log_warning (_ ("no %s, as that build of '%s' was not found; name it with "
		    "-x, or set DEBUGINFOD_URLS"),
		 exe.text, object->path);
}

/* JOB is about the process of SET alone.  */
static bool
prepare (struct writer *writer, const struct output_job *job,
	 const struct object *object, const struct flat_object *flat,
	 struct set *set)
{
  struct failure *why = next_failure (writer);
  struct gmon_name_text out = name_of (set, 0, "out");
  struct gmon_name_text json = name_of (set, 0, "json");
  if (!atomic_file_begin (&set->out, job->folder, out.text, 0666, why))
    return false;
  gmon_encode (set->out.stream, object, flat, &writer->scale,
	       job->options->split);
  if (!atomic_file_finish (&set->out, out.text, why)
      || !atomic_file_begin (&set->json, job->folder, json.text, 0666, why))
    return false;

  AUTO_FREE char *path = lasting_path (object);
  gmon_describe (set->json.stream, job, object, path ?: object->path, set->pid,
		 flat, &writer->scale);
  size_t known = writer->ids.entries.count;
  set->build_id = intern_string (&writer->ids, set->build_id);
  if (object->binary == NULL && writer->ids.entries.count != known)
    warn_of_no_exe (job, object, set);
  return atomic_file_finish (&set->json, json.text, why)
	 && (object->binary == NULL || writer->ids.entries.count == known
	     || prepare_shared (job, object->binary, path, set, why));
}

static void
prepare_all (struct writer *writer, const struct profile *profile,
	     uint32_t pid)
{
  struct output_job job = *writer->job;
  job.profile = profile;
  struct flat_object *flat = flat_begin (profile);
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      const struct object *object = &profile->objects.items[i];
      struct set set = { .build_id = object->build_id,
			 .pid = pid,
			 .word_size = object->word_size };
      if (!gmon_is_possible (object)
	  || flat[i].bins.count + flat[i].arcs.count + flat[i].blocks.count
		 == 0)
	continue;
      if (prepare (writer, &job, object, &flat[i], &set))
	VECTOR_PUSH (&writer->sets, set);
      else
	{
	  discard (&set);
	  writer->has_failed = true;
	}
    }
  flat_end (flat, profile);
}

static void
prepare_processes (struct writer *writer)
{
  AUTO (split_end) struct split split;
  split_begin (&split, writer->job->profile, true, false);
  VECTOR_FOREACH (part, &split.parts)
    {
      struct profile *own = split_extract (&split, part);
      prepare_all (writer, own, part->pid);
      profile_end (own);
    }
}

/* The JSON goes first, so that whoever finds the data finds that too.  */
static bool
replace (struct set *set, uint32_t number, struct failure *why)
{
  return atomic_file_replace (&set->json, name_of (set, number, "json").text,
			      why)
	 && atomic_file_replace (&set->out, name_of (set, number, "out").text,
				 why);
}

/* Give SET the number that this run had before, or the first of which both names
   are free.  With FORCE, only our own sets take a name: ranks may have equal pids.  */
static bool
claim (struct writer *writer, struct set *set, bool force, struct failure *why)
{
  const struct output_job *job = writer->job;
  struct gmon_name_text stem = name_of (set, 0, "");
  uint64_t *next = map_at (&writer->next_numbers,
			   intern_number (&writer->stems, stem.text));
  for (uint32_t number = (uint32_t) *next;; number++)
    {
      if (number == CROWD && job->profile->run.rank >= CROWD)
	number = (uint32_t) job->profile->run.rank + 1;
      set->number = number;
      *next = (uint64_t) number + 1;
      struct gmon_name_text json = name_of (set, number, "json");
      if (force
	  || (job->options->is_rewrite
	      && gmon_is_of_this_run (job, json.text)))
	return replace (set, number, why);
      if (atomic_file_claim (&set->json, json.text, why))
	{
	  if (atomic_file_claim (&set->out, name_of (set, number, "out").text,
				 why))
	    return true;
	  atomic_file_retract (&set->json, json.text);
	}
      if (why->error != EEXIST)
	return false;
    }
}

/* Return whether the file NUMBER of SET counts in other units than the first
   file of that name.  */
static bool
differs_from_first (const struct folder *folder, const struct set *set,
		    uint32_t number)
{
  unsigned char scales[2][GMON_SCALE_SIZE];
  for (uint32_t i = 0; i < 2; i++)
    {
      AUTO_CLOSE int fd = file_open_regular (
	  folder->fd, name_of (set, i * number, "out").text, O_NOFOLLOW, NULL);
      if (!file_read_at (fd, scales[i], GMON_SCALE_SIZE,
			 GMON_SCALE_OFFSET (set->word_size)))
	return false;
    }
  return memcmp (&scales[0], &scales[1], sizeof scales[0]) != 0;
}

static bool
commit (struct writer *writer, struct set *set)
{
  struct failure *why = next_failure (writer);
  if ((set->exe.temporary.text[0] != '\0'
       && !atomic_file_replace (&set->exe, shared_name (set, "exe").text, why))
      || (set->syms.temporary.text[0] != '\0'
	  && !atomic_file_replace (&set->syms, shared_name (set, "syms").text,
				   why))
      || !claim (writer, set, writer->job->options->force, why))
    return false;
  uint32_t number = set->number;
  intern_string (&writer->names, name_of (set, number, "json").text);
  intern_string (&writer->names, name_of (set, number, "out").text);
  writer->has_numbered |= number != 0;
  if (number != 0 && !writer->has_other_scale)
    writer->has_other_scale
	= differs_from_first (writer->job->folder, set, number);
  log_line (LOG_BINARIES, _ ("wrote %s"), name_of (set, number, "out").text);
  return true;
}

static void
retract (struct set *set)
{
  atomic_file_retract (&set->out, name_of (set, set->number, "out").text);
  atomic_file_retract (&set->json, name_of (set, set->number, "json").text);
}

/* Put all sets beside the older files, or none.  */
static bool
stage (struct writer *writer)
{
  size_t count = 0;
  while (count < writer->sets.count
	 && claim (writer, &writer->sets.items[count], false, writer->why))
    count++;
  map_clear (&writer->next_numbers);
  if (count == writer->sets.count)
    return true;
  while (count != 0)
    retract (&writer->sets.items[--count]);
  return false;
}

/* The older files may be the inputs of the sum.  So all of the sum is in the folder
   before any of them goes, and it stays there whatever fails.  */
static bool
commit_over_inputs (struct writer *writer)
{
  if (!stage (writer))
    return false;
  VECTOR_FOREACH (set, &writer->sets)
    {
      uint32_t staged = set->number;
      retract (set);
      if (commit (writer, set))
	continue;

      /* Its JSON file has gone ahead if only the data failed to follow.  */
      if (set->json.temporary.text[0] == '\0')
	atomic_file_retract (&set->json,
			     name_of (set, set->number, "json").text);
      if (!atomic_file_claim (&set->json, name_of (set, staged, "json").text,
			      &writer->later)
	  || !atomic_file_claim (&set->out, name_of (set, staged, "out").text,
				 &writer->later))
	set->json.temporary.text[0] = set->out.temporary.text[0] = '\0';
      failure_advise (writer->why,
		      _ ("'%s' now holds the sum beside older files, which "
			 "count twice if they were its inputs"),
		      writer->job->folder->path);
      return false;
    }
  return true;
}

/* Remove what other runs left for the build-ids that we wrote.  */
static bool
remove_older (const struct writer *writer, struct failure *why)
{
  const struct folder *folder = writer->job->folder;
  int fd = openat (folder->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *listing = fd >= 0 ? fdopendir (fd) : NULL;
  if (listing == NULL)
    {
      file_close (fd);
      return fail (why, errno, _ ("cannot list '%s' to remove older files"),
		   folder->path);
    }

  bool ok = true;
  for (struct dirent *entry; (entry = readdir (listing)) != NULL;)
    {
      struct gmon_name name;
      if (gmon_name_parse (entry->d_name, &name)
	  && (strcmp (name.extension, "out") == 0
	      || strcmp (name.extension, "json") == 0)
	  && intern_has (&writer->ids, name.build_id)
	  && !intern_has (&writer->names, entry->d_name)
	  && unlinkat (folder->fd, entry->d_name, 0) != 0 && errno != ENOENT)
	ok = fail (why, errno, _ ("cannot remove the older '%s' from '%s'"),
		   entry->d_name, folder->path);
    }
  closedir (listing);
  return ok;
}

/* Return TEXT as one word for a shell.  The caller frees it.  */
static char *
quote (const char *text)
{
  if (text[strspn (text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
			 "0123456789_-+./,:=@")]
      == '\0')
    return xstrdup (text);
  char *word = xmalloc (4 * strlen (text) + 3);
  char *at = stpcpy (word, "'");
  for (; *text != '\0'; text++)
    at = *text == '\'' ? stpcpy (at, "'\\''") : mempcpy (at, text, 1);
  stpcpy (at, "'");
  return word;
}

static void
advise (const struct writer *writer)
{
  const struct output_job *job = writer->job;
  bool is_live = job->options->run_id != 0;
  if (!is_live && writer->has_numbered && !job->options->force
      && !job->options->per_process)
    log_warning (
	_ ("the sum was added to earlier files in '%s'; if those are of its "
	   "runs, they now count twice, so use --force or another folder"),
	job->folder->path);

  bool has_pids = false;
  VECTOR_FOREACH (set, &writer->sets)
    has_pids |= set->pid != 0;
  if (!is_live && job->options->per_process && !has_pids
      && writer->sets.count == writer->ids.entries.count
      && job->profile->run.rank == RANK_NONE)
    log_warning (_ ("the inputs do not tell processes apart; save the run "
		    "with --per-process or --pprof"));

  if (writer->has_other_scale)
    log_warning (_ ("'%s' has earlier files of another rate or event, which "
		    "gprof cannot sum rightly with these; give it one run's "
		    "files, or use --force or another folder"),
		 job->folder->path);

  /* One rank says it for all.  */
  if (is_live && job->options->force && job->profile->run.rank == 1)
    log_warning (
	_ ("with --force, ranks that share '%s' replace each other's "
	   "files; leave it out, and empty the folder before the job"),
	job->folder->path);
  AUTO_FREE char *folder = quote (job->folder->path);
  log_line (LOG_NORMAL, _ ("to see the result: eu-stackprof --report%s -i %s"),
	    job->options->per_process ? " --per-process" : "", folder);
}

static bool
gmon_write (const struct output_job *job, struct failure *why)
{
  struct writer writer
      = { .job = job, .scale = gmon_choose_scale (job->profile), .why = why };
  if (!gmon_check_coverage (job, &writer.scale, why))
    return false;
  if (job->options->per_process)
    prepare_processes (&writer);
  else
    prepare_all (&writer, job->profile, 0);

  /* What could be written is kept, unless it would replace an older run only in
     part.  */
  bool may_commit = !writer.has_failed || !job->options->force;
  if (may_commit && job->options->force && job->options->run_id == 0)
    writer.has_failed = !commit_over_inputs (&writer);
  else
    for (size_t i = 0; may_commit && i < writer.sets.count; i++)
      writer.has_failed |= !commit (&writer, &writer.sets.items[i]);
  VECTOR_FOREACH (set, &writer.sets)
    discard (set);
  bool ok = !writer.has_failed
	    && (!job->options->force || remove_older (&writer, why));
  if (ok && writer.sets.count != 0 && !job->options->is_interim)
    advise (&writer);

  intern_clear (&writer.ids);
  intern_clear (&writer.names);
  intern_clear (&writer.stems);
  map_clear (&writer.next_numbers);
  free (writer.sets.items);
  return ok;
}

const struct output_format gmon_output = {
  .name = "gmon",
  .key = 'g',
  .doc = N_ ("Write gmon.BUILDID.out, .exe and .json for each binary"),
  .target = TO_FOLDER,
  .sequel = SEQUEL_HISTOGRAMS,
  .needs = NEED_ADDRESSES | NEED_NATIVE,
  .serves = SERVES_HISTOGRAMS,
  .write = gmon_write,
};
