/* Reading saved profiles.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "input/input.h"

bool
input_load (const char *const *paths, size_t count,
	    const struct input_options *options, struct profile *profile,
	    struct binaries *binaries, struct failure *why)
{
  (void) paths;
  (void) count;
  (void) options;
  (void) profile;
  (void) binaries;
  return fail (why, 0, "-i is not built yet");
}
