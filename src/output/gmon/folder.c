/* A folder of gmon files, which runs may share.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/gmon/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "output/gmon/exe.h"
#include "output/gmon/metadata.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/i18n.h"
#include "util/log.h"

/* The files of one object, written but not yet under their names.  */
struct set
{
  const char *build_id;
  struct draft out;
  struct draft json;
  struct draft exe;
};

struct name
{
  char text[NAME_MAX + 1];
};

static struct name
name_of (const struct set *set, unsigned number, const char *extension)
{
  struct name name;
  if (number == 0)
    snprintf (name.text, sizeof name.text, "gmon.%s.%s", set->build_id,
	      extension);
  else
    snprintf (name.text, sizeof name.text, "gmon.%s.%u.%s", set->build_id,
	      number, extension);
  return name;
}

static void
discard (struct set *set)
{
  draft_discard (&set->out);
  draft_discard (&set->json);
  draft_discard (&set->exe);
}

static bool
prepare (const struct output_job *job, const struct object *object,
	 const struct flat_object *flat, struct set *set, struct failure *why)
{
  struct gmon_scale scale = gmon_choose_scale (job->profile);
  struct name out = name_of (set, 0, "out");
  struct name json = name_of (set, 0, "json");
  struct name exe = name_of (set, 0, "exe");
  if (!draft_begin (&set->out, job->folder, out.text, 0666, why))
    return false;
  gmon_encode (set->out.stream, object, flat, &scale, job->options->split);
  if (!draft_finish (&set->out, out.text, why)
      || !draft_begin (&set->json, job->folder, json.text, 0666, why))
    return false;

  char *path
      = object->binary != NULL ? binary_live_path (object->binary) : NULL;
  gmon_describe (set->json.stream, job, object,
		 path != NULL ? path : object->path, flat, &scale);
  bool ok = draft_finish (&set->json, json.text, why);
  if (ok && object->binary != NULL
      && (job->options->force
	  || gmon_exe_is_needed (job->folder, exe.text, object->binary)))
    ok = gmon_exe_draft (&set->exe, job->folder, exe.text, object->binary,
			 path, why);
  free (path);
  return ok;
}

/* The JSON goes first, so that whoever finds the data finds that too.  */
static bool
replace (struct set *set, unsigned number, struct failure *why)
{
  return draft_replace (&set->json, name_of (set, number, "json").text, why)
	 && draft_replace (&set->out, name_of (set, number, "out").text, why);
}

/* Give SET the number that this run had before, or the first of which both names
   are free.  */
static bool
claim (const struct output_job *job, struct set *set, unsigned *number,
       struct failure *why)
{
  for (*number = 0;; ++*number)
    {
      struct name json = name_of (set, *number, "json");
      if (job->options->is_rewrite && gmon_is_of_this_run (job, json.text))
	return replace (set, *number, why);
      if (draft_claim (&set->json, json.text, why))
	{
	  if (draft_claim (&set->out, name_of (set, *number, "out").text, why))
	    return true;
	  draft_retract (&set->json, json.text);
	}
      if (why->error != EEXIST)
	return false;
    }
}

static bool
commit (const struct output_job *job, struct set *set, struct failure *why)
{
  unsigned number = 0;
  if (set->exe.temporary[0] != '\0'
      && !draft_replace (&set->exe, name_of (set, 0, "exe").text, why))
    return false;
  if (job->options->force ? !replace (set, 0, why)
			  : !claim (job, set, &number, why))
    return false;
  log_line (LOG_BINARIES, _ ("wrote %s"), name_of (set, number, "out").text);
  return true;
}

/* Remove the numbered files of the build-ids in IDS.  */
static bool
remove_numbered (const struct folder *folder, const struct intern *ids,
		 struct failure *why)
{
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
      if (strncmp (entry->d_name, "gmon.", 5) != 0)
	continue;
      const char *id = entry->d_name + 5;
      const char *dot = strchr (id, '.');
      size_t digits = dot != NULL ? strspn (dot + 1, "0123456789") : 0;
      if (digits != 0
	  && (strcmp (dot + 1 + digits, ".out") == 0
	      || strcmp (dot + 1 + digits, ".json") == 0)
	  && intern_find (ids, id, (size_t) (dot - id)) != INTERN_ABSENT
	  && unlinkat (folder->fd, entry->d_name, 0) != 0 && errno != ENOENT)
	ok = fail (why, errno, _ ("cannot remove the older '%s' from '%s'"),
		   entry->d_name, folder->path);
    }
  closedir (listing);
  return ok;
}

bool
gmon_write (const struct output_job *job, struct failure *why)
{
  const struct profile *profile = job->profile;
  struct flat_object *flat = flat_begin (profile);
  struct set *sets = xcalloc (profile->objects.count, sizeof *sets);
  struct failure later;
  size_t count = 0;
  bool ok = true;
  for (size_t i = 0; i < profile->objects.count; i++)
    if (gmon_is_possible (&profile->objects.items[i])
	&& (flat[i].bins.count != 0 || flat[i].arcs.count != 0))
      {
	sets[count].build_id = profile->objects.items[i].build_id;
	if (prepare (job, &profile->objects.items[i], &flat[i], &sets[count],
		     ok ? why : &later))
	  count++;
	else
	  {
	    discard (&sets[count]);
	    ok = false;
	  }
      }

  /* What could be written is kept, unless it would replace an older run only in
     part.  */
  bool may_commit = ok || !job->options->force;
  struct intern ids = { 0 };
  for (size_t i = 0; i < count; i++)
    {
      if (may_commit && !commit (job, &sets[i], ok ? why : &later))
	ok = false;
      intern_string (&ids, sets[i].build_id);
      discard (&sets[i]);
    }
  if (ok && job->options->force)
    ok = remove_numbered (job->folder, &ids, why);

  intern_clear (&ids);
  free (sets);
  flat_end (flat, profile);
  return ok;
}
