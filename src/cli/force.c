/* Keeping output folders from removing or doubling what the same run reads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/force.h"

#include <string.h>
#include <sys/stat.h>

#include "format/gmon/name.h"
#include "util/i18n.h"
#include "util/text.h"

/* Return the argument of the output with TARGET, or NULL if none is wanted.  */
static const char *
argument_of (const struct options *options, enum output_target target)
{
  for (size_t i = 0; i < options->destinations.count; i++)
    if (options->destinations.items[i].format->target == target)
      return options->destinations.items[i].argument;
  return NULL;
}

/* Return whether PATH, after any links, is FOLDER or at most DEPTH levels below it.  */
static bool
lies_in (const char *path, const char *folder, size_t depth)
{
  struct stat wanted;
  char *real = folder != NULL && stat (folder, &wanted) == 0
		   ? realpath (path, NULL)
		   : NULL;
  bool found = false;
  for (size_t level = 0;
       real != NULL && real[0] != '\0' && !found && level <= depth; level++)
    {
      struct stat status;
      found = stat (real, &status) == 0 && status.st_dev == wanted.st_dev
	      && status.st_ino == wanted.st_ino;
      real[text_base_name (real) - real - 1] = '\0';
    }
  free (real);
  return found;
}

/* Return whether PATH leads to one of our gmon files in FOLDER.  */
static bool
is_gmon_in (const char *path, const char *folder)
{
  char *real = folder != NULL ? realpath (path, NULL) : NULL;
  struct gmon_name name;
  bool found = real != NULL && gmon_name_parse (text_base_name (real), &name)
	       && lies_in (real, folder, 1);
  free (real);
  return found;
}

static bool
check_experiment (const struct options *options, const char *path,
		  struct failure *why)
{
  const char *experiment = argument_of (options, TO_TREE);
  return !options->output.force || !lies_in (path, experiment, SIZE_MAX)
	 || fail (why, 0,
		  _ ("--force would remove '%s' with the experiment '%s'; "
		     "keep it elsewhere, or give --gprofng another name"),
		  path, experiment);
}

bool
force_check_input (const void *context, const char *path, struct failure *why)
{
  const struct options *options = context;
  const char *folder = argument_of (options, TO_FOLDER);
  if (!options->output.force && is_gmon_in (path, folder))
    return fail (why, 0,
		 _ ("beside their sum, the inputs in '%s' would count twice; "
		    "replace them with --force, or give -o another folder"),
		 folder);
  return check_experiment (options, path, why);
}

bool
force_check_baseline (const void *context, const char *path,
		      struct failure *why)
{
  const struct options *options = context;
  const char *folder = argument_of (options, TO_FOLDER);
  if (options->output.force && is_gmon_in (path, folder))
    return fail (why, 0,
		 _ ("--force would replace the baseline in '%s'; give -o "
		    "another folder"),
		 folder);
  return check_experiment (options, path, why);
}

bool
force_check_outputs (const struct options *options, struct failure *why)
{
  for (size_t i = 0; i < options->destinations.count; i++)
    {
      const char *folder = options->destinations.items[i].folder.path;
      if (folder != NULL && !check_experiment (options, folder, why))
	return false;
    }
  return options->output.executable == NULL
	 || check_experiment (options, options->output.executable, why);
}
