/* The program that an output is about.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "output/program.h"

#include "analysis/self.h"
#include "util/text.h"

uint32_t
program_main (const struct profile *profile)
{
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_OBJECT);
  uint32_t best = PROFILE_NONE;
  for (uint32_t i = 0; i < profile->objects.count; i++)
    if (profile->objects.items[i].is_program
	&& (best == PROFILE_NONE || self[i].weight > self[best].weight))
      best = i;
  return best;
}

static bool
is_build_of (const struct object *object, const struct binary *binary)
{
  if (object->build_id != NULL)
    return binary->build_id != NULL
	   && strcmp (object->build_id, binary->build_id) == 0;
  return strcmp (basename (object->path), basename (binary->path)) == 0;
}

bool
program_choose (const struct output_job *job, uint32_t *object,
		struct failure *why)
{
  const struct profile *profile = job->profile;
  const char *path = job->options->executable;
  AUTO_FREE struct figure *self = self_figures (profile, SELF_BY_OBJECT);
  if (path == NULL)
    {
      *object = program_main (profile);
      return (*object != PROFILE_NONE && self[*object].weight != 0)
	     || fail (why, 0,
		      _ ("cannot write '%s': no samples fell in a main "
			 "program, or the profile does not say which that is; "
			 "profile a longer run, or name a program or library "
			 "with -x"),
		      job->argument);
    }

  const struct binary *binary = binaries_open (job->binaries, path, why);
  if (binary == NULL)
    return false;
  for (*object = 0; *object < profile->objects.count; ++*object)
    if (is_build_of (&profile->objects.items[*object], binary)
	&& self[*object].weight != 0)
      return true;
  return fail (why, 0,
	       _ ("cannot write '%s': no samples fell in this build of '%s'; "
		  "give -x the very file that ran"),
	       job->argument, path);
}

bool
program_check (const struct output_job *job, struct failure *why)
{
  if (job->options->executable == NULL)
    return true;
  struct binaries *binaries = binaries_begin (&access_live);
  bool ok = binaries_open (binaries, job->options->executable, why) != NULL;
  binaries_end (binaries);
  return ok;
}

bool
program_is_symbol (const char *name)
{
  return strchr ("#![", name[0]) == NULL && !isdigit ((unsigned char) name[0])
	 && strpbrk (name, " @") == NULL
	 && name[text_safe_length (name)] == '\0';
}
