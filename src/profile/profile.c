/* A profile's objects, locations and names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/profile.h"

#include "util/alloc.h"

struct profile *
profile_begin (void)
{
  struct profile *profile = xcalloc (1, sizeof *profile);
  profile->node_limit = PROFILE_NODE_LIMIT;
  return profile;
}

void
profile_end (struct profile *profile)
{
  if (profile == NULL)
    return;
  for (size_t i = 0; i < profile->objects.count; i++)
    {
      free (profile->objects.items[i].segments.items);
      map_clear (&profile->objects.items[i].locations);
    }
  free (profile->objects.items);
  free (profile->locations.items);
  free (profile->functions.items);
  free (profile->places.items);
  free (profile->tasks.items);
  free (profile->nodes.items);
  free (profile->shares.items);
  free (profile->arcs.items);
  free (profile->blocks.items);
  intern_clear (&profile->share_keys);
  intern_clear (&profile->arc_keys);
  map_clear (&profile->block_keys);
  intern_clear (&profile->strings);
  intern_clear (&profile->object_keys);
  intern_clear (&profile->function_keys);
  intern_clear (&profile->task_keys);
  map_clear (&profile->later_children);
  free (profile);
}

const char *
profile_string (struct profile *profile, const char *text)
{
  return intern_string (&profile->strings, text);
}

uint32_t
profile_object (struct profile *profile, enum object_kind kind,
		const char *path, const char *build_id, uint64_t serial)
{
  struct object object = { .kind = kind,
			   .path = profile_string (profile, path),
			   .build_id = profile_string (profile, build_id) };
  uint64_t key[4] = { (uintptr_t) object.build_id };
  if (build_id == NULL)
    {
      key[1] = kind;
      key[2] = (uintptr_t) object.path;
      key[3] = serial;
    }
  uint32_t index = intern_add (&profile->object_keys, key, sizeof key);
  if (index == profile->objects.count)
    VECTOR_PUSH (&profile->objects, object);
  return index;
}

uint32_t
profile_location (struct profile *profile, uint32_t object, uint64_t vaddr)
{
  uint64_t *slot = map_at (&profile->objects.items[object].locations, vaddr);
  if (*slot == 0)
    {
      struct location location = { .vaddr = vaddr, .object = object };
      VECTOR_PUSH (&profile->locations, location);
      *slot = profile->locations.count;
    }
  return (uint32_t) (*slot - 1);
}

const char *
profile_mark_name (enum profile_mark mark)
{
  static const char *const names[] = {
    [MARK_NONE] = "",
    [MARK_TRUNCATED] = "[truncated]",
    [MARK_UNWIND_FAILED] = "[unwind failed]",
    [MARK_TREE_FULL] = "[stack tree full]",
  };
  return names[mark];
}

uint32_t
profile_mark (struct profile *profile, enum profile_mark mark)
{
  if (profile->marks[mark] == 0)
    {
      uint32_t object = profile_object (profile, OBJECT_MARKS, "", NULL, 0);
      uint32_t location = profile_location (profile, object, mark);
      profile_name_plainly (profile, location, profile_mark_name (mark));
      profile->marks[mark] = location + 1;
    }
  return profile->marks[mark] - 1;
}

enum profile_mark
profile_mark_at (const struct profile *profile, uint32_t location)
{
  const struct location *at = &profile->locations.items[location];
  return profile->objects.items[at->object].kind == OBJECT_MARKS
	     ? (enum profile_mark) at->vaddr
	     : MARK_NONE;
}

uint32_t
profile_function (struct profile *profile, const struct function *function)
{
  const char *linkage_name = profile_string (profile, function->linkage_name);
  uint64_t key[]
      = { function->object, (uintptr_t) linkage_name, function->scope };
  uint32_t index = intern_add (&profile->function_keys, key, sizeof key);
  if (index == profile->functions.count)
    {
      struct function copy
	  = { .object = function->object,
	      .name = profile_string (profile, function->name),
	      .linkage_name = linkage_name,
	      .scope = function->scope,
	      .is_nameless = function->is_nameless };
      VECTOR_PUSH (&profile->functions, copy);
    }

  struct function *known = &profile->functions.items[index];
  if (known->file == NULL)
    known->file = profile_string (profile, function->file);
  if (known->line == 0)
    known->line = function->line;
  return index;
}

void
profile_name (struct profile *profile, uint32_t location,
	      const struct place *places, size_t count)
{
  struct location *at = &profile->locations.items[location];
  at->first_place = (uint32_t) profile->places.count;
  at->place_count = (uint32_t) count;
  for (size_t i = 0; i < count; i++)
    {
      struct place place = places[i];
      place.file = profile_string (profile, place.file);
      VECTOR_PUSH (&profile->places, place);
    }
}

void
profile_name_plainly (struct profile *profile, uint32_t location,
		      const char *name)
{
  struct function function
      = { .object = profile->locations.items[location].object,
	  .name = name,
	  .linkage_name = name };
  struct place place = { .function = profile_function (profile, &function) };
  profile_name (profile, location, &place, 1);
}

void
profile_add_flat (struct profile *profile, uint32_t location, uint64_t samples,
		  uint64_t weight)
{
  profile->locations.items[location].samples += samples;
  profile->locations.items[location].weight += weight;
  profile->samples += samples;
  profile->weight += weight;
}

void
profile_add_share (struct profile *profile, struct origin origin,
		   uint32_t location, uint64_t samples, uint64_t weight)
{
  profile_add_flat (profile, location, samples, weight);
  if (origin.pid == 0 && origin.rank == 0)
    return;

  uint32_t key[] = { origin.pid, origin.rank, location };
  uint32_t index = intern_add (&profile->share_keys, key, sizeof key);
  struct share share = { .origin = origin, .location = location };
  if (index == profile->shares.count)
    VECTOR_PUSH (&profile->shares, share);
  profile->shares.items[index].samples += samples;
  profile->shares.items[index].weight += weight;
}

void
profile_add_arc (struct profile *profile, struct origin origin, uint32_t from,
		 uint32_t to, uint64_t count)
{
  uint32_t key[] = { origin.pid, origin.rank, from, to };
  uint32_t index = intern_add (&profile->arc_keys, key, sizeof key);
  struct arc arc = { .origin = origin, .from = from, .to = to };
  if (index == profile->arcs.count)
    VECTOR_PUSH (&profile->arcs, arc);
  profile->arcs.items[index].count += count;
}

void
profile_add_block (struct profile *profile, uint32_t location, uint64_t count)
{
  uint64_t *slot = map_at (&profile->block_keys, location);
  if (*slot == 0)
    {
      struct block block = { .location = location };
      VECTOR_PUSH (&profile->blocks, block);
      *slot = profile->blocks.count;
    }
  profile->blocks.items[*slot - 1].count += count;
}

double
profile_lost_weight (const struct profile *profile)
{
  const struct profile_run *run = &profile->run;
  double weight = (double) profile->weight;
  double sample = profile->samples != 0 ? weight / (double) profile->samples
					: (double) profile->event.period;
  double per_ns = profile->event.is_time  ? 1
		  : run->duration_ns != 0 ? weight / (double) run->duration_ns
					  : 0;
  return (double) (run->lost + run->skipped) * sample
	 + (double) run->throttled_ns * per_ns;
}

uint32_t *
profile_tasks_of_nodes (const struct profile *profile)
{
  uint32_t *tasks = xcalloc (profile->nodes.count, sizeof *tasks);
  for (size_t i = 0; i < profile->nodes.count; i++)
    {
      const struct node *node = &profile->nodes.items[i];
      tasks[i] = node->parent != PROFILE_NONE ? tasks[node->parent]
					      : node->location;
    }
  return tasks;
}
