/* Leaving out Python's frames, or those of its interpreter.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "profile/elide.h"

#include <fnmatch.h>

#include "profile/python.h"

/* Return whether FUNCTION, of an OBJECT that runs Python, is the interpreter's.  In a program that
   has that linked in, only its name can tell.  */
static bool
is_of_interpreter (const struct object *object,
		   const struct function *function)
{
  /* That is what tells a wait for the GIL from one for a lock.  */
  if (strcmp (function->name, "take_gil") == 0)
    return false;
  return fnmatch ("?(lib)python*([0-9.dmt])?(so*| *)", object_name (object),
		  FNM_EXTMATCH)
	     == 0
	 || startswith (function->name + (function->name[0] == '_'), "Py");
}

bool *
elide_find_interpreter (const struct profile *profile)
{
  AUTO_FREE bool *runs_python
      = xcalloc (profile->objects.count + 1, sizeof *runs_python);
  VECTOR_FOREACH (node, &profile->stacks)
    if (node->parent != PROFILE_NONE && python_is_at (profile, node->location)
	&& profile->stacks.items[node->parent].parent != PROFILE_NONE)
      {
	uint32_t runner = profile->stacks.items[node->parent].location;
	runs_python[profile->locations.items[runner].object]
	    |= profile_object_at (profile, runner)->kind == OBJECT_FILE;
      }

  bool *is_hidden = xcalloc (profile->functions.count + 1, sizeof *is_hidden);
  for (uint32_t i = 0; i < profile->functions.count; i++)
    is_hidden[i] = runs_python[profile->functions.items[i].object]
		   && is_of_interpreter (profile_object_of (profile, i),
					 &profile->functions.items[i]);
  return is_hidden;
}

uint32_t *
elide_stacks (struct profile *part, enum elision elision)
{
  if (elision == ELIDE_NOTHING || part->is_flat || !python_is_in (part))
    return NULL;
  AUTO_FREE bool *is_hidden
      = elision == ELIDE_INTERPRETER ? elide_find_interpreter (part) : NULL;
  const struct stack_node *nodes = part->stacks.items;
  size_t count = part->stacks.count;
  uint32_t *elided = xcalloc (count + 1, sizeof *elided);
  AUTO_FREE bool *is_python = xcalloc (count + 1, sizeof *is_python);
  memset (&part->stacks, 0, sizeof part->stacks);
  VECTOR_RESERVE (&part->stacks, count);
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH (&part->stacks, nodes[i]);

  for (uint32_t i = 0; i < count; i++)
    {
      uint32_t parent = nodes[i].parent;
      uint32_t location = nodes[i].location;
      elided[i] = i;
      if (parent == PROFILE_NONE)
	continue;
      is_python[i] = is_python[parent] || python_is_at (part, location);

      /* A mark must not be left with a sample's own time.  */
      bool follows_mark
	  = nodes[parent].parent != PROFILE_NONE
	    && profile_mark_at (part, nodes[parent].location) != MARK_NONE;
      if (is_hidden != NULL ? is_hidden[profile_real_function (part, location)]
				  && !follows_mark
			    : python_is_at (part, location))
	elided[i] = elided[parent];
      else if (elided[parent] != parent)
	{
	  elided[i] = (uint32_t) part->stacks.count;
	  VECTOR_ADD (&part->stacks, elided[parent], location, PROFILE_NONE,
		      PROFILE_NONE);
	}
    }

  /* No stack may end up empty.  */
  for (uint32_t i = 0; i < count; i++)
    if (!is_python[i] || part->stacks.items[elided[i]].parent == PROFILE_NONE)
      elided[i] = i;
  return elided;
}
