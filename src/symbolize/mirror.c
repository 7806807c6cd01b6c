/* Names for a profile that is still growing.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "symbolize/mirror.h"

#include "store/symbols.h"
#include "util/clock.h"

void
mirror_begin (struct mirror *mirror)
{
  *mirror = (struct mirror){ .names = profile_begin () };
}

void
mirror_end (struct mirror *mirror)
{
  profile_end (mirror->names);
  intern_clear (&mirror->starts);
  map_clear (&mirror->frames);
  free (mirror->nameless.items);
}

/* Give LOCATION the one frame of the code at START_VADDR, if there is that yet.  */
static bool
recall (struct mirror *mirror, uint32_t location, uint64_t start_vaddr)
{
  struct location *at = &mirror->names->locations.items[location];
  size_t next = mirror->names->frames.count;
  uint64_t key[] = { at->object, start_vaddr };
  at->first_frame = map_intern (
      &mirror->frames, intern_add (&mirror->starts, key, sizeof key), next);
  at->frame_count = 1;
  return at->first_frame != next;
}

static void
add_frame (struct mirror *mirror, uint32_t location,
	   const struct function *function)
{
  profile_name (mirror->names, location,
		&(struct source_frame){
		    .function = profile_function (mirror->names, function) },
		1);
}

static void
name_from_binary (struct mirror *mirror, uint32_t location,
		  struct binary *binary)
{
  const struct location *at = &mirror->names->locations.items[location];
  const struct symbol *symbol = symbols_find (binary, at->vaddr);
  if (symbol != NULL && recall (mirror, location, symbol->vaddr))
    return;
  AUTO (symbols_name_free) struct symbol_name name;
  symbols_name (binary, at->vaddr, &name);
  add_frame (mirror, location,
	     &(struct function){ at->object, name.name, name.linkage_name,
				 .scope = name.scope,
				 .is_nameless = symbol == NULL });
}

static void
name_after_object (struct mirror *mirror, uint32_t location)
{
  if (recall (mirror, location, 0))
    return;
  const char *base = object_name (profile_object_at (mirror->names, location));
  AUTO_FREE char *name = xasprintf (base[0] == '[' ? "%s" : "[%s]", base);
  profile_name_plainly (mirror->names, location, name, true);
}

/* Give LOCATION the real function that it has in PROFILE, if it has one.  */
static bool
copy_name (struct mirror *mirror, const struct profile *profile,
	   uint32_t location)
{
  const struct location *at = &profile->locations.items[location];
  if (at->frame_count == 0)
    return false;
  struct source_frame frame
      = profile_frames (profile, at)[at->frame_count - 1];
  frame.function = profile_function (
      mirror->names, &profile->functions.items[frame.function]);
  profile_name (mirror->names, location, &frame, 1);
  return true;
}

bool
mirror_update (struct mirror *mirror, const struct profile *profile,
	       uint64_t deadline)
{
  struct profile *names = mirror->names;
  names->objects.count = 0;
  VECTOR_FOREACH (object, &profile->objects)
    VECTOR_ADD (&names->objects, object->kind, object->path, object->build_id,
		object->id_is_made, object->is_program,
		.binary = object->binary);

  for (uint32_t i = (uint32_t) names->locations.count;
       i < profile->locations.count; i++)
    {
      const struct object *object = profile_object_at (profile, i);
      if (object->binary != NULL && object->binary->symtab == NULL
	  && clock_ns (CLOCK_MONOTONIC) > deadline)
	return false;
      VECTOR_ADD (&names->locations, profile->locations.items[i].vaddr,
		  .object = profile->locations.items[i].object);
      if (copy_name (mirror, profile, i))
	continue;
      if (object->binary != NULL)
	name_from_binary (mirror, i, object->binary);
      else
	name_after_object (mirror, i);
      if (object->kind == OBJECT_JIT)
	VECTOR_PUSH (&mirror->nameless, i);
    }
  return true;
}

void
mirror_uncover (struct mirror *mirror, const struct profile *profile)
{
  VECTOR_FOREACH (location, &mirror->nameless)
    if (!copy_name (mirror, profile, *location))
      mirror->names->locations.items[*location].frame_count = 0;
}

void
mirror_cover (struct mirror *mirror)
{
  size_t kept = 0;
  VECTOR_FOREACH (location, &mirror->nameless)
    if (mirror->names->locations.items[*location].frame_count == 0)
      {
	name_after_object (mirror, *location);
	mirror->nameless.items[kept++] = *location;
      }
  mirror->nameless.count = kept;
}
