/* Putting a gprofng experiment in its place, whole or not at all.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include <dirent.h>

#include "format/gprofng/experiment.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/log.h"

#define SUFFIX ".er"

/* Experiments nest for child processes, and keep an archive.  */
#define NESTING_LIMIT 8

/* Where the experiment goes.  */
struct site
{
  /* Without trailing slashes, and its last part.  */
  char *path;
  const char *name;
  struct folder parent;
  bool is_taken;
};

static int
open_folder (int parent, const char *name)
{
  return openat (parent, name,
		 O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Remove NAME in PARENT and all that is in it, following no link.  */
static bool
remove_tree (int parent, const char *name, int depth)
{
  if (unlinkat (parent, name, 0) == 0)
    return true;
  int fd = depth < NESTING_LIMIT ? open_folder (parent, name) : -1;
  DIR *listing = fd >= 0 ? fdopendir (fd) : NULL;
  if (listing == NULL)
    {
      file_close (fd);
      return false;
    }
  for (const struct dirent *entry; (entry = readdir (listing)) != NULL;)
    if (strcmp (entry->d_name, ".") != 0 && strcmp (entry->d_name, "..") != 0)
      remove_tree (fd, entry->d_name, depth + 1);
  closedir (listing);
  return unlinkat (parent, name, AT_REMOVEDIR) == 0;
}

/* Check that what is at SITE may be replaced.  */
static bool
may_replace (const struct site *site, const struct output_options *options,
	     struct failure *why)
{
  char start[1024] = "";
  AUTO_CLOSE int folder = open_folder (site->parent.fd, site->name);
  AUTO_CLOSE int log
      = file_open_regular (folder, EXPERIMENT_LOG, O_NOFOLLOW, NULL);
  bool is_experiment = log >= 0 && read (log, start, sizeof start - 1) > 0
		       && strstr (start, "<experiment version=") != NULL;
  if (!is_experiment)
    return fail (why, 0,
		 _ ("'%s' exists and is no gprofng experiment, so not even "
		    "--force replaces it; choose another name"),
		 site->path);

  char mark[32];
  snprintf (mark, sizeof mark, EXPERIMENT_RUN_FORMAT, options->run_id);
  return options->force
	 || (options->is_rewrite && strstr (start, mark) != NULL)
	 || fail (why, 0,
		  _ ("the experiment '%s' exists; choose another name, or "
		     "replace it with --force"),
		  site->path);
}

/* Either way, release SITE with site_close.  */
static bool
site_open (struct site *site, const struct output_job *job,
	   struct failure *why)
{
  size_t length = strlen (job->argument);
  while (length > 1 && job->argument[length - 1] == '/')
    length--;
  *site = (struct site){ .path = xstrndup (job->argument, length) };
  site->name = basename (site->path);
  if (strlen (site->name) <= strlen (SUFFIX)
      || strcmp (site->path + length - strlen (SUFFIX), SUFFIX) != 0)
    return fail (why, 0,
		 _ ("gprofng would not open '%s'; give --gprofng a name that "
		    "ends in .er"),
		 job->argument);

  if (!folder_open_parent (&site->parent, site->path, why))
    return false;
  struct stat status;
  site->is_taken
      = fstatat (site->parent.fd, site->name, &status, AT_SYMLINK_NOFOLLOW)
	== 0;
  return site->is_taken
	     ? may_replace (site, job->options, why)
	     : errno == ENOENT
		   || folder_fail (&site->parent, site->name, errno, why);
}

static void
site_close (struct site *site)
{
  folder_close (&site->parent);
  free (site->path);
}

static bool
gprofng_check (const struct output_job *job, struct failure *why)
{
  AUTO (site_close) struct site site;
  return site_open (&site, job, why);
}

/* Give the folder called HIDDEN the name of SITE.  */
static bool
install (const struct site *site, const char *hidden, struct failure *why)
{
  int fd = site->parent.fd;
  struct hidden_name old = atomic_file_hidden_name ();
  if (site->is_taken && renameat (fd, site->name, fd, old.text) != 0)
    return folder_fail (&site->parent, site->name, errno, why);
  if (renameat (fd, hidden, fd, site->name) != 0)
    {
      int error = errno;
      if (site->is_taken)
	renameat (fd, old.text, fd, site->name);
      return folder_fail (&site->parent, site->name, error, why);
    }
  if (site->is_taken && !remove_tree (fd, old.text, 0))
    log_warning (_ ("cannot remove all of the older '%s'; the rest is beside "
		    "it, in '%s'"),
		 site->path, old.text);
  return true;
}

static bool
gprofng_write (const struct output_job *job, struct failure *why)
{
  struct site site;
  struct hidden_name hidden = atomic_file_hidden_name ();
  bool ok = site_open (&site, job, why)
	    && (mkdirat (site.parent.fd, hidden.text, 0777) == 0
		|| folder_fail (&site.parent, site.name, errno, why));
  if (ok)
    {
      struct folder folder = { .fd = open_folder (site.parent.fd, hidden.text),
			       .path = site.path };
      if (folder.fd >= 0 && site.is_taken)
	atomic_file_copy_access (site.parent.fd, site.name, folder.fd);
      ok = (folder.fd >= 0
	    || folder_fail (&site.parent, site.name, errno, why))
	   && experiment_write (job, &folder, why)
	   && install (&site, hidden.text, why);
      file_close (folder.fd);
      if (!ok)
	remove_tree (site.parent.fd, hidden.text, 0);
    }
  if (ok && job->profile->arcs.count != 0)
    log_line (LOG_NORMAL,
	      _ ("Exclusive times in %s are measured, but its stacks are "
		 "estimated from arcs; for real ones, use --gprofng on a run "
		 "or a pprof file."),
	      site.path);
  site_close (&site);
  return ok;
}

const struct output_format gprofng_output = {
  .name = "gprofng",
  .argument = N_ ("DIR.er"),
  .doc = N_ ("Write a gprofng experiment"),
  .target = TO_TREE,
  .needs = NEED_SYMBOLS | NEED_IDS | NEED_ADDRESSES,
  .check = gprofng_check,
  .write = gprofng_write,
};
