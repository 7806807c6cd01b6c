/* Reading pprof files.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <config.h>

#include "input/pprof.h"

bool
pprof_is_likely (const unsigned char *bytes, size_t size)
{
  return size >= 2 && bytes[0] == 0x1f && bytes[1] == 0x8b;
}

bool
pprof_read (const unsigned char *bytes, size_t size, const char *name,
	    struct profile *profile, struct failure *why)
{
  (void) bytes;
  (void) size;
  (void) profile;
  return fail (why, 0, "'%s': reading pprof is not built yet", name);
}
