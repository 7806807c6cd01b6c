/* From a frame to its location in the profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "collect/locate.h"

#include "collect/jit.h"

void
locate_soon (const struct collector *collector, const struct frame *frame)
{
  uint32_t object = map_get_index (&collector->objects, frame->binary->key);
  if (object != MAP_ABSENT)
    map_prefetch (&collector->profile->objects.items[object].locations,
		  frame->vaddr);
}

uint32_t
locate_in_file (struct collector *collector, const struct frame *frame)
{
  uint32_t object = map_get_index (&collector->objects, frame->binary->key);
  if (object == MAP_ABSENT)
    object = map_intern (&collector->objects, frame->binary->key,
			 binary_object (collector->profile, frame->binary));
  return profile_location (collector->profile, object, frame->vaddr);
}

uint32_t
locate_frame (struct collector *collector, struct process *process,
	      const struct frame *frame, bool is_kernel)
{
  if (frame->kind == FRAME_UNKNOWN)
    {
      const char *name = frame->binary != NULL ? frame->binary->path
			 : is_kernel	       ? "[kernel]"
					       : "[unknown]";
      return profile_unknown (collector->profile, name);
    }
  if (frame->kind == FRAME_JIT)
    return jit_location (collector, process, frame->vaddr);

  uint32_t location = locate_in_file (collector, frame);
  if (!is_kernel)
    unwind_tag (collector->unwinder, frame, location);
  return location;
}
