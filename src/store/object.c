/* A binary as an object of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "store/object.h"

uint32_t
object_of_binary (struct profile *profile, struct binary *binary)
{
  uint32_t index = profile_object (
      profile, binary->kind == BINARY_KERNEL ? OBJECT_KERNEL : OBJECT_FILE,
      binary->path, binary->build_id, 0);
  struct object *object = &profile->objects.items[index];
  object->is_program |= binary->is_program;
  if (object->binary != NULL)
    return index;

  object->binary = binary;
  object->id_is_made = binary->id_is_made;
  object->machine = binary->machine;
  object->word_size = binary->word_size;
  object->big_endian = binary->big_endian;
  object->segments.count = 0;
  VECTOR_FOREACH (segment, &binary->segments)
    VECTOR_PUSH (&object->segments, *segment);
  return index;
}
