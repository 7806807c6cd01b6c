/* Code that a process made as it ran.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/jit.h"

#include <fnmatch.h>

#include "util/alloc.h"
#include "util/sort.h"

struct jit
{
  /* Open if names are wanted.  */
  struct perfmap map;
  /* Set when its code is first met in a sample.  */
  uint32_t object;
  enum runtime runtime;
  /* From a location to the samples that fell there.  */
  struct map samples;
};

void
jit_prepare (struct collector *collector, struct process *process)
{
  if (process->jit != NULL)
    return;
  process->jit = xmalloc (sizeof *process->jit);
  *process->jit = (struct jit){ .map.folder = -1, .object = PROFILE_NONE };
  if (collector->options.wants_names)
    perfmap_open (&process->jit->map, process->pid,
		  tracker_live_id (collector->tracker, process));
}

const struct perfmap *
jit_perfmap (struct collector *collector, struct process *process)
{
  jit_prepare (collector, process);
  return &process->jit->map;
}

/* Return the runtime that BINARY is the heart of, or RUNTIME_NATIVE.  */
static enum runtime
runtime_of_binary (const struct binary *binary)
{
  static const struct
  {
    const char *pattern;
    enum runtime runtime;
  } files[] = {
    { "libjvm.so*", RUNTIME_JAVA },  { "node", RUNTIME_NODE },
    { "libnode.so*", RUNTIME_NODE }, { "ruby*", RUNTIME_RUBY },
    { "libruby*", RUNTIME_RUBY },    { "*luajit*", RUNTIME_LUAJIT },
  };
  for (size_t i = 0; i < COUNT_OF (files); i++)
    if (fnmatch (files[i].pattern, basename (binary->path), 0) == 0)
      return files[i].runtime;
  return RUNTIME_NATIVE;
}

static enum runtime
runtime_of_process (const struct process *process)
{
  for (const struct mapping *at = NULL;
       (at = maps_next (&process->maps, at)) != NULL;)
    if (at->binary != NULL && runtime_of_binary (at->binary) != RUNTIME_NATIVE)
      return runtime_of_binary (at->binary);
  return RUNTIME_OTHER_JIT;
}

/* Return what we know of the code of PROCESS, which a sample has met.  */
static const struct jit *
meet (struct collector *collector, struct process *process)
{
  struct profile *profile = collector->profile;
  jit_prepare (collector, process);
  struct jit *jit = process->jit;
  if (jit->object == PROFILE_NONE)
    {
      jit->object = profile_object (
	  profile, OBJECT_JIT, "[jit]", NULL,
	  collector->options.wants_names ? 1 + profile->objects.count : 0);
      jit->runtime = runtime_of_process (process);
    }
  return jit;
}

uint32_t
jit_location (struct collector *collector, struct process *process,
	      uint64_t pc)
{
  collector->jit_frames++;
  return profile_location (collector->profile,
			   meet (collector, process)->object,
			   collector->options.wants_names ? pc : 0);
}

void
jit_count (struct process *process, uint32_t location)
{
  ++*map_at (&process->jit->samples, location);
}

enum runtime
jit_runtime (struct collector *collector, struct process *process,
	     const struct frame *frame)
{
  return frame->kind == FRAME_JIT ? meet (collector, process)->runtime
				  : runtime_of_binary (frame->binary);
}

static void
give_names (struct profile *profile, const struct process *process,
	    struct account *account)
{
  const struct jit *jit = process->jit;
  const struct map *locations = &profile->objects.items[jit->object].locations;
  AUTO_FREE struct perfmap_query *queries
      = xcalloc (locations->count, sizeof *queries);
  size_t count = 0;
  MAP_FOREACH (slot, locations)
    queries[count++]
	= (struct perfmap_query){ .pc = slot->key,
				  .tag = map_index_in (slot->value) };
  sort_by_key (queries, count, sizeof *queries);

  bool is_distrusted
      = perfmap_read (&jit->map, queries, count) == PERFMAP_WRONG_OWNER;
  uint64_t nameless = 0;
  for (size_t i = 0; i < count; i++)
    {
      if (queries[i].name != NULL && queries[i].name[0] != '\0')
	profile_name_plainly (profile, queries[i].tag, queries[i].name, false);
      else
	nameless += map_get (&jit->samples, queries[i].tag);
      free (queries[i].name);
    }

  struct account_runtime *runtime = &account->runtimes[jit->runtime];
  account->distrusted_maps += is_distrusted;
  runtime->nameless_samples += is_distrusted ? 0 : nameless;
  if (nameless > runtime->most_nameless)
    {
      runtime->most_nameless = nameless;
      runtime->running_pid = process->has_exited ? 0 : process->pid;
    }
}

void
jit_finish (struct collector *collector, struct process *process)
{
  struct jit *jit = process->jit;
  if (jit == NULL)
    return;
  if (collector->options.wants_names && jit->object != PROFILE_NONE)
    give_names (collector->profile, process, &collector->account);
  perfmap_close (&jit->map);
  map_clear (&jit->samples);
  free (jit);
  process->jit = NULL;
}
