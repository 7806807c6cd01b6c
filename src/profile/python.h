/* The frames of Python code.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef PROFILE_PYTHON_H
#define PROFILE_PYTHON_H 1

#include "profile/profile.h"

/* Return the location of LINE in the function that is called NAME, and starts at FIRST_LINE of
   FILE.  Lines that are not known are zero.  It is the same in every process and run.  */
extern uint32_t python_location (struct profile *profile, const char *file,
				 const char *name, uint32_t first_line,
				 uint32_t line);

/* Return the name of FUNCTION, one of an OBJECT_PYTHON, without its file.  The caller frees it.  */
extern char *python_qualname (const struct profile *profile,
			      const struct function *function);

/* Return whether PROFILE has any.  */
extern bool python_is_in (const struct profile *profile);

static inline bool
python_is_at (const struct profile *profile, uint32_t location)
{
  return profile_object_at (profile, location)->kind == OBJECT_PYTHON;
}

#endif
