/* Choosing processes and threads by name or by id.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/taskspec.h"

#include <fnmatch.h>

/* The kernel cuts names to this.  */
#define NAME_LIMIT 15

static bool
fits_name (const char *spec, const char *name)
{
  return name != NULL
	 && (strcmp (spec, name) == 0 || fnmatch (spec, name, 0) == 0
	     || (strlen (name) == NAME_LIMIT && startswith (spec, name)));
}

static bool
fits_id (const char *spec, const struct task *task)
{
  char *end;
  unsigned long id = strtoul (spec, &end, 10);
  if (*end == '/')
    return id == task->pid && strtoul (end + 1, &end, 10) == task->tid
	   && *end == '\0';
  return *end == '\0' && (id == task->pid || id == task->tid);
}

bool
taskspec_fits (const char *spec, const struct task *task)
{
  return fits_name (spec, task->process_name)
	 || fits_name (spec, task->thread_name)
	 || (taskspec_needs_ids (spec) && task->pid != 0
	     && fits_id (spec, task));
}
