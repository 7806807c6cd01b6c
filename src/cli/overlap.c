/* Refusing outputs that would destroy an input or each other.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "cli/overlap.h"

#include "cli/argument.h"
#include "format/gmon/name.h"
#include "util/alloc.h"
#include "util/text.h"

/* What a path leads to: the deepest part of it that exists, and the names below
   that, each after a slash.  Free REST to release it.  */
struct identity
{
  struct stat status;
  char *rest;
};

static struct identity
identify (const char *path)
{
  struct identity identity = { .rest = xstrdup ("") };
  char *part = xstrdup (path);
  for (unsigned ups = 0; stat (part, &identity.status) != 0
			 && strcmp (part, ".") != 0
			 && strcmp (part, "/") != 0;)
    {
      for (size_t end = strlen (part); end > 1 && part[end - 1] == '/'; end--)
	part[end - 1] = '\0';
      const char *name = basename (part);
      if (strcmp (name, "..") == 0)
	ups++;
      else if (strcmp (name, ".") != 0 && ups != 0)
	ups--;
      else if (strcmp (name, ".") != 0)
	{
	  char *rest = xasprintf ("/%s%s", name, identity.rest);
	  free (identity.rest);
	  identity.rest = rest;
	}
      char *folder = text_folder (part);
      free (part);
      part = folder;
    }
  free (part);
  return identity;
}

/* A terminal or /dev/null may take any number of outputs.  */
static bool
is_same (const char *first, const char *second)
{
  struct identity a = identify (first);
  struct identity b = identify (second);
  bool same = a.status.st_dev == b.status.st_dev
	      && a.status.st_ino == b.status.st_ino
	      && strcmp (a.rest, b.rest) == 0 && !S_ISCHR (a.status.st_mode);
  free (a.rest);
  free (b.rest);
  return same;
}

static bool
lies_in (const char *path, const char *folder)
{
  AUTO_FREE char *parent = text_folder (path);
  return is_same (parent, folder);
}

static bool
has_gmon_name (const char *path)
{
  struct gmon_name parts;
  const char *name = basename (path);
  if (!gmon_name_parse (name, &parts))
    return startswith (name, "gmon.out") || strcmp (name, "gmon.sum") == 0;
  return strcmp (parts.extension, "out") == 0 || parts.is_companion;
}

/* Return whether reading INPUT may read the file PATH: a gmon file has others
   beside it, and a folder has many.  */
static bool
is_part_of (const char *path, const char *input)
{
  if (input == NULL || is_same (path, input))
    return input != NULL;
  if (!has_gmon_name (path) || access (path, F_OK) != 0)
    return false;
  AUTO_FREE char *folder
      = has_gmon_name (input) ? text_folder (input) : xstrdup (input);
  return lies_in (path, folder);
}

static const char *
path_of (const struct destination *destination)
{
  return destination_is_stdout (destination) ? "/dev/stdout"
					     : destination->argument;
}

static bool
is_file (const struct destination *destination)
{
  return destination->format->target == TO_FILE
	 || destination->format->target == TO_STDOUT;
}

static void
refuse_input (const struct destination *destination, const char *input)
{
  const char *path = path_of (destination);
  if (is_part_of (path, input))
    argument_error (
	_ ("--%s would write over the input '%s'; name another file"),
	destination->format->name, is_same (path, input) ? input : path);
}

/* Return whether the output FILE and any OTHER cannot both be written.  */
static bool
collide (const struct destination *file, const struct destination *other)
{
  const char *path = path_of (file);

  /* Descriptors are appended to, so several may lead to one place.  */
  if (destination_is_descriptor (file) && destination_is_descriptor (other)
      && (destination_is_stdout (file) || strcmp (path, path_of (other)) != 0))
    return false;
  return is_same (path, path_of (other))
	 || (other->format->target == TO_TREE
	     && lies_in (path, other->argument))
	 || (other->format->target == TO_FOLDER && has_gmon_name (path)
	     && lies_in (path, other->argument));
}

void
overlap_refuse (const struct plan *plan, const struct string_list *inputs)
{
  const struct destination *all = plan->destinations.items;
  for (size_t i = 0; i < plan->destinations.count; i++)
    {
      for (size_t j = 0; j < plan->destinations.count; j++)
	if (j != i && (is_file (&all[i]) || all[i].format->target == TO_FOLDER)
	    && collide (&all[i], &all[j]))
	  argument_error (
	      _ ("--%s and --%s would both write '%s'; name a file "
		 "for each"),
	      all[i].format->name, all[j].format->name,
	      path_of (&all[destination_is_stdout (&all[i]) ? j : i]));
      if (!is_file (&all[i]))
	continue;
      VECTOR_FOREACH (input, inputs)
	refuse_input (&all[i], *input);
      refuse_input (&all[i], plan->baseline);
    }
}

/* Return whether PATH leads to one of our files in the gmon folder of PLAN.  */
static bool
is_in_gmon_folder (const struct plan *plan, const char *path)
{
  const char *folder = plan_argument (plan, TO_FOLDER);
  AUTO_FREE char *real = folder != NULL ? realpath (path, NULL) : NULL;
  struct gmon_name name;
  return real != NULL && gmon_name_parse (basename (real), &name)
	 && lies_in (real, folder);
}

/* Fail if PATH, after any links, is in a tree that PLAN replaces.  */
static bool
check_tree (const struct plan *plan, const char *path, struct failure *why)
{
  const char *tree = plan_argument (plan, TO_TREE);
  AUTO_FREE char *real
      = tree != NULL && plan->options.force ? realpath (path, NULL) : NULL;
  while (real != NULL && real[0] != '\0' && !is_same (real, tree))
    real[basename (real) - real - 1] = '\0';
  bool is_outside = real == NULL || real[0] == '\0';
  return is_outside
	 || fail (why, 0,
		  _ ("--force would remove '%s' with the experiment '%s'; "
		     "keep it elsewhere, or give --gprofng another name"),
		  path, tree);
}

bool
overlap_check_input (const void *context, const char *path,
		     struct failure *why)
{
  const struct plan *plan = context;
  if (!plan->options.force && is_in_gmon_folder (plan, path))
    return fail (why, 0,
		 _ ("beside their sum, the inputs in '%s' would count twice; "
		    "replace them with --force, or give -o another folder"),
		 plan_argument (plan, TO_FOLDER));
  return check_tree (plan, path, why);
}

bool
overlap_check_baseline (const void *context, const char *path,
			struct failure *why)
{
  const struct plan *plan = context;
  if (plan->options.force && is_in_gmon_folder (plan, path))
    return fail (why, 0,
		 _ ("--force would replace the baseline in '%s'; give -o "
		    "another folder"),
		 plan_argument (plan, TO_FOLDER));
  return check_tree (plan, path, why);
}

bool
overlap_check_outputs (const struct plan *plan, struct failure *why)
{
  VECTOR_FOREACH (destination, &plan->destinations)
    {
      const char *folder = destination->folder.path;
      if (folder != NULL && !check_tree (plan, folder, why))
	return false;
    }
  return plan->options.executable == NULL
	 || check_tree (plan, plan->options.executable, why);
}
