/* The frames of Python code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/python.h"

#include "util/hash.h"

/* An address is a hash of the function, above so many bits of the line.  Saved profiles are
   summed by it.  */
#define LINE_BITS 24

uint32_t
python_location (struct profile *profile, const char *file, const char *name,
		 uint32_t first_line, uint32_t line)
{
  line = line >> LINE_BITS == 0 ? line : 0;
  uint32_t object = profile_object (profile, OBJECT_PYTHON, file, NULL, 0);
  uint32_t location = profile_location (
      profile, object,
      hash_text (name, first_line) >> (LINE_BITS + 1) << LINE_BITS | line);
  if (profile->locations.items[location].frame_count != 0)
    return location;

  /* pprof would take a name that is the linkage name too for C++, and drop its brackets.  */
  AUTO_FREE char *shown = xasprintf ("%s (%s)", name, basename (file));
  AUTO_FREE char *linkage_name
      = xasprintf ("py::%s:%s", name, basename (file));
  struct function function
      = { object, shown, linkage_name, file, first_line, .scope = first_line };
  struct source_frame frame
      = { profile_function (profile, &function), file, .line = line };
  profile_name (profile, location, &frame, 1);
  return location;
}

char *
python_qualname (const struct profile *profile,
		 const struct function *function)
{
  size_t length = strlen (function->name);
  size_t suffix
      = strlen (basename (profile->objects.items[function->object].path))
	+ strlen (" ()");
  return xstrndup (function->name, length - MIN (suffix, length));
}

bool
python_is_in (const struct profile *profile)
{
  VECTOR_FOREACH (object, &profile->objects)
    if (object->kind == OBJECT_PYTHON)
      return true;
  return false;
}
