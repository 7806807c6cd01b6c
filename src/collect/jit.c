/* Code that a process made as it ran.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/jit.h"

#include "runtime/hotspot.h"
#include "runtime/jitcode.h"
#include "runtime/leftovers.h"
#include "runtime/prepare.h"
#include "store/inode.h"
#include "util/alloc.h"
#include "util/file.h"
#include "util/sort.h"
#include "util/text.h"

struct jit
{
  /* Open if names are wanted.  */
  struct perfmap map;
  enum runtime runtime;
  /* Whether its files are written just for us.  */
  bool is_prepared;

  /* Its OBJECT is set when that is first met in a sample.  */
  struct jitcode code;
  /* Of the jitdump, or NULL; and the collector's NEWEST_TIME when we last saw its size.  */
  char *dump_path;

  uint64_t refresh_time;
  /* From a load and a pc in it to the number of its rule.  */
  struct map rule_numbers;
  struct intern rules;

  /* The time of the sample in hand, and whether it has met this code.  */
  uint64_t time;
  bool is_met;
};

static enum runtime
runtime_of_process (const struct process *process)
{
  for (const struct mapping *at = NULL;
       (at = maps_next (&process->maps, at)) != NULL;)
    if (at->binary != NULL
	&& runtimes_of_file (at->binary->path) != RUNTIME_NATIVE)
      return runtimes_of_file (at->binary->path);
  return process->python != NULL ? RUNTIME_PYTHON : RUNTIME_OTHER_JIT;
}

void
jit_prepare (struct collector *collector, struct process *process)
{
  if (process->jit != NULL)
    return;
  process->jit = xmalloc (sizeof *process->jit);
  *process->jit
      = (struct jit){ .map.folder = -1,
		      .runtime = RUNTIME_OTHER_JIT,
		      .code = { collector->profile, .object = PROFILE_NONE } };
  if (collector->options.prepared_runtimes != 0)
    {
      enum runtime runtime = process->jit->runtime
	  = runtime_of_process (process);
      process->jit->is_prepared
	  = (collector->options.prepared_runtimes >> runtime & 1) != 0
	    && !prepare_is_overridden (
		runtime, tracker_live_id (collector->tracker, process));
    }
  if (collector->options.wants_names
      || collector->options.prepared_runtimes != 0)
    perfmap_open (&process->jit->map, process->pid,
		  tracker_live_id (collector->tracker, process));
}

const struct perfmap *
jit_perfmap (struct collector *collector, struct process *process)
{
  jit_prepare (collector, process);
  return &process->jit->map;
}

void
jit_fork (struct process *process, const struct process *parent)
{
  process->inherited_map = perfmap_copy (
      parent->jit != NULL ? &parent->jit->map : NULL, parent->inherited_map);
}

/* A compiler maps its jitdump just so that profilers learn of it.  */
void
jit_map (struct collector *collector, struct process *process,
	 const struct event *event)
{
  const struct event_map *map = &event->map;
  if (!jitdump_is_path (map->path)
      || (process->jit != NULL && process->jit->dump_path != NULL))
    return;
  jit_prepare (collector, process);
  struct jit *jit = process->jit;
  struct mapped_file file
      = tracker_mapped_file (collector->tracker, process, event);
  struct stat status;
  int fd = -1;
  for (unsigned attempt = 0; fd < 0 && attempt < ACCESS_ATTEMPTS; attempt++)
    fd = inode_try (collector->tracker->binaries->access, &file, attempt,
		    &status);
  jit->dump_path = xstrdup (map->path);
  collector->account.broken_dumps += fd < 0;
  if (fd < 0)
    return;
  jit->code.dump = jitdump_begin (fd, map->path);
  if (jit->is_prepared)
    leftovers_remove_dump (map->path, &status);
}

/* Return what we know of the code of PROCESS, which a sample has met.  */
static struct jit *
meet (struct collector *collector, struct process *process)
{
  struct profile *profile = collector->profile;
  jit_prepare (collector, process);
  struct jit *jit = process->jit;
  if (jit->code.object == PROFILE_NONE)
    {
      jit->code.object = profile_object (
	  profile, OBJECT_JIT, "[jit]", NULL,
	  collector->options.wants_names ? 1 + profile->objects.count : 0);
      jit->runtime = runtime_of_process (process);
    }
  return jit;
}

void
jit_catch_up (struct collector *collector, struct process *process,
	      uint64_t time)
{
  struct jit *jit = process->jit;
  if (jit == NULL)
    return;
  jit->time = time = MAX (jit->time, time);
  if (jit->code.dump == NULL)
    return;
  if (jit->refresh_time != collector->newest_time)
    jitdump_refresh (jit->code.dump);
  jit->refresh_time = collector->newest_time;

  /* What the unwinder has read at an address may no longer be there.  */
  uint64_t replacements = jit->code.replacements;
  jitcode_catch_up (&jit->code, time);
  if (jit->code.replacements != replacements)
    map_clear (&process->hints);
}

/* Fill *RULE for STATE in LOAD, or leave it pending.  */
static void
make_rule (const struct jit *jit, const struct jitdump_load *load,
	   const struct state *state, struct rule *rule)
{
  struct row row;
  if (jitdump_row (jit->code.dump, load, state->arch,
		   state->pc - state->is_return, &row)
      && rule_from_row (state->arch, &row, rule))
    return;

  /* Each process of Erlang has a stack of its own, which starts with a return to this.  */
  AUTO_FREE char *name = jit->runtime == RUNTIME_ERLANG && state->is_return
			     ? jitdump_name (jit->code.dump, load)
			     : NULL;
  memset (rule, 0, sizeof *rule);
  if (name != NULL && strstr (name, "erts_beamasm:normal_exit/") != NULL)
    rule->kind = RULE_ROOT;
}

bool
jit_rule (struct process *process, const struct state *state,
	  struct rule *rule)
{
  struct jit *jit = process->jit;
  uint64_t pc = state->pc - state->is_return;
  uint32_t number
      = jit != NULL ? jitcode_load_at (&jit->code, pc) : PROFILE_NONE;
  const struct jitdump_load *load
      = number != PROFILE_NONE ? jitdump_load (jit->code.dump, number) : NULL;
  if (load == NULL
      || (load->unwinding_at == 0 && jit->runtime != RUNTIME_ERLANG))
    return false;

  uint64_t key = map_pair (number, (uint32_t) (pc - load->start_pc));
  if (map_get_index (&jit->rule_numbers, key) == MAP_ABSENT)
    {
      make_rule (jit, load, state, rule);
      map_put_index (&jit->rule_numbers, key,
		     intern_add (&jit->rules, rule, sizeof *rule));
    }
  memcpy (
      rule,
      jit->rules.entries.items[map_get_index (&jit->rule_numbers, key)].bytes,
      sizeof *rule);
  return rule->kind != RULE_PENDING;
}

uint32_t
jit_location (struct collector *collector, struct process *process,
	      uint64_t pc)
{
  struct jit *jit = meet (collector, process);
  collector->jit_frames++;
  if (!collector->options.wants_names)
    return profile_location (collector->profile, jit->code.object, 0);
  jit->is_met = true;
  return jitcode_locate (&jit->code, pc, jit->time);
}

void
jit_count (struct process *process, const struct total *total)
{
  struct jit *jit = process->jit;
  if (jit == NULL || !jit->is_met)
    return;
  jit->is_met = false;
  jitcode_count (&jit->code, total, jit->time);
}

enum runtime
jit_runtime (struct collector *collector, struct process *process,
	     const struct frame *frame)
{
  return frame->kind == FRAME_JIT ? meet (collector, process)->runtime
				  : runtimes_of_file (frame->binary->path);
}

/* Name from the perf map what the jitdump has not named, and count what neither does.  */
static void
give_names (struct profile *profile, const struct process *process,
	    struct account *account)
{
  const struct jit *jit = process->jit;
  const struct jitcode_site *sites = jit->code.sites.items;
  AUTO_FREE struct perfmap_query *queries
      = xcalloc (jit->code.sites.count + 1, sizeof *queries);
  size_t count = 0;
  for (uint32_t i = 0; i < jit->code.sites.count; i++)
    if (profile->locations.items[sites[i].location].frame_count == 0)
      queries[count++] = (struct perfmap_query){ .pc = sites[i].pc, .tag = i };
  sort_by_key (queries, count, sizeof *queries);

  perfmap_read_copy (count != 0 ? process->inherited_map : NULL, queries,
		     count);
  bool is_distrusted
      = count != 0
	&& perfmap_read (&jit->map, queries, count) == PERFMAP_WRONG_OWNER;
  uint64_t nameless = 0;
  for (size_t i = 0; i < count; i++)
    {
      const struct jitcode_site *site = &sites[queries[i].tag];
      if (queries[i].name != NULL && queries[i].name[0] != '\0')
	profile_name_plainly (profile, site->location, queries[i].name, false);
      else
	nameless += site->samples;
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

/* The same, for a PROCESS that may have to be asked for its map if it GOES_ON.  */
static void
read_map (struct process *process, struct profile *names, bool goes_on,
	  struct account *account)
{
  struct jit *jit = process->jit;
  if (goes_on && jit->runtime == RUNTIME_JAVA && jit->is_prepared
      && jit->code.sites.count != 0)
    hotspot_write_map (&jit->map);
  give_names (names, process, account);
}

void
jit_name_so_far (struct process *process, struct profile *names)
{
  struct jit *jit = process->jit;
  if (jit == NULL)
    return;
  if (jit->code.dump != NULL)
    jitcode_name (&jit->code, names);
  bool has_nameless = false;
  VECTOR_FOREACH (site, &jit->code.sites)
    has_nameless |= names->locations.items[site->location].frame_count == 0;
  if (has_nameless)
    read_map (process, names, !process->has_exited, &(struct account){ 0 });
}

void
jit_carry (struct process *process, struct carry *carry)
{
  if (process->jit != NULL)
    jitcode_carry (&process->jit->code, carry);
}

static void
finish_own (struct collector *collector, struct process *process, bool is_exec)
{
  struct jit *jit = process->jit;
  if (jit->code.dump != NULL)
    {
      jitdump_refresh (jit->code.dump);
      jitcode_catch_up (&jit->code, jit->time);
      jitcode_name (&jit->code, collector->profile);
      collector->account.broken_dumps += jitdump_is_broken (jit->code.dump);
    }
  bool goes_on = !process->has_exited && !is_exec;
  read_map (process, collector->profile, goes_on, &collector->account);
  /* A later run may want the map of a process that goes on.  */
  if (jit->is_prepared && !goes_on && !collector->is_snapshot)
    perfmap_remove (&jit->map);
  if (jit->is_prepared && jit->code.dump != NULL && !collector->is_snapshot)
    leftovers_remove_rest (jit->dump_path, jit->runtime, jit->map.pid);

  perfmap_close (&jit->map);
  jitcode_clear (&jit->code);
  map_clear (&jit->rule_numbers);
  intern_clear (&jit->rules);
  free (jit->dump_path);
  free (jit);
  process->jit = NULL;
}

void
jit_finish (struct collector *collector, struct process *process, bool is_exec)
{
  if (process->jit != NULL)
    finish_own (collector, process, is_exec);
  perfmap_free_copy (process->inherited_map);
  process->inherited_map = NULL;
}
