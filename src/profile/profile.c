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
  profile->run.rank = RANK_NONE;
  profile->stretch = STRETCH_ALL;
  for (size_t i = 0; i < COUNT_OF (profile->marks); i++)
    profile->marks[i] = PROFILE_NONE;
  return profile;
}

void
profile_seal (struct profile *profile)
{
  intern_clear (&profile->arc_keys);
  map_clear (&profile->block_keys);
  map_clear (&profile->later_children);
}

void
profile_end (struct profile *profile)
{
  if (profile == NULL)
    return;
  VECTOR_FOREACH (object, &profile->objects)
    {
      free (object->segments.items);
      map_clear (&object->locations);
    }
  free (profile->objects.items);
  free (profile->locations.items);
  free (profile->functions.items);
  free (profile->frames.items);
  free (profile->tasks.items);
  free (profile->metrics.items);
  free (profile->account.items);
  times_end (profile->times);
  free (profile->stacks.items);
  free (profile->totals.items);
  free (profile->others.items);
  free (profile->arcs.items);
  free (profile->blocks.items);
  profile_seal (profile);
  intern_clear (&profile->strings);
  intern_clear (&profile->object_keys);
  intern_clear (&profile->function_keys);
  intern_clear (&profile->task_keys);
  free (profile);
}

const char *
profile_string (struct profile *profile, const char *text)
{
  return intern_string (&profile->strings, text);
}

void
profile_add_remark (struct profile *profile, struct remark remark)
{
  remark.text = profile_string (profile, remark.text);
  VECTOR_PUSH (&profile->account, remark);
}

uint32_t
profile_add_metric (struct profile *profile, const struct metric *metric)
{
  struct metric copy = *metric;
  copy.name = profile_string (profile, metric->name);
  copy.given = profile_string (profile, metric->given);
  copy.decoded = profile_string (profile, metric->decoded);
  copy.unit_name = profile_string (profile, metric->unit_name);
  copy.samples = copy.weight = 0;
  VECTOR_PUSH (&profile->metrics, copy);
  profile->metric = profile->metrics.items;
  return (uint32_t) profile->metrics.count - 1;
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
  uint32_t index = map_intern (&profile->objects.items[object].locations,
			       vaddr, profile->locations.count);
  if (index == profile->locations.count)
    VECTOR_ADD (&profile->locations, .vaddr = vaddr, .object = object);
  return index;
}

uint32_t
profile_unknown (struct profile *profile, const char *path)
{
  return profile_location (
      profile, profile_object (profile, OBJECT_UNKNOWN, path, NULL, 0), 0);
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
  if (profile->marks[mark] == PROFILE_NONE)
    {
      uint32_t object = profile_object (profile, OBJECT_MARKS, "", NULL, 0);
      uint32_t location = profile_location (profile, object, mark);
      profile_name_plainly (profile, location, profile_mark_name (mark),
			    false);
      profile->marks[mark] = location;
    }
  return profile->marks[mark];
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
    VECTOR_ADD (&profile->functions, .object = function->object,
		.name = profile_string (profile, function->name),
		.linkage_name = linkage_name, .scope = function->scope,
		.is_nameless = function->is_nameless);

  struct function *known = &profile->functions.items[index];
  if (known->file == NULL)
    known->file = profile_string (profile, function->file);
  if (known->line == 0)
    known->line = function->line;
  return index;
}

void
profile_name (struct profile *profile, uint32_t location,
	      const struct source_frame *frames, size_t count)
{
  struct location *at = &profile->locations.items[location];
  at->first_frame = (uint32_t) profile->frames.count;
  at->frame_count = (uint32_t) count;
  for (size_t i = 0; i < count; i++)
    {
      struct source_frame frame = frames[i];
      frame.file = profile_string (profile, frame.file);
      VECTOR_PUSH (&profile->frames, frame);
    }
}

void
profile_name_plainly (struct profile *profile, uint32_t location,
		      const char *name, bool is_nameless)
{
  struct function function = { profile->locations.items[location].object, name,
			       name, .is_nameless = is_nameless };
  struct source_frame frame
      = { .function = profile_function (profile, &function) };
  profile_name (profile, location, &frame, 1);
}

double
profile_lost_weight (const struct profile *profile)
{
  const struct profile_run *run = &profile->run;
  const struct metric *metric = profile->metric;
  double weight = (double) metric->weight;
  double sample = metric->samples != 0 ? weight / (double) metric->samples
				       : (double) metric->period;
  double per_ns = metric_is_time (metric) ? 1
		  : run->duration_ns != 0 ? weight / (double) run->duration_ns
					  : 0;
  return (double) (run->lost + run->skipped) * sample
	 + (double) run->throttled_ns * per_ns;
}
