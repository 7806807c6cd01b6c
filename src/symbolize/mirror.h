/* Names for a profile that is still growing.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef SYMBOLIZE_MIRROR_H
#define SYMBOLIZE_MIRROR_H 1

#include "profile/profile.h"

/* They are kept apart, since the profile's own are to have lines, downloaded symbols and the last word
   of each JIT compiler.  Release a mirror with mirror_end.  */
struct mirror
{
  /* The objects and locations of the profile, with functions and frames of its own.  */
  struct profile *names;
  /* Numbers for an object and the start of a symbol, and the frame of each.  */
  struct intern starts;
  struct map frames;
  /* The locations of JIT code that have only a stand-in.  */
  VECTOR (uint32_t) nameless;
};

extern void mirror_begin (struct mirror *mirror);
extern void mirror_end (struct mirror *mirror);

/* Name the new locations of PROFILE from symbols on disk.  Return false if that takes past the clock's
   DEADLINE, and is to be called again.  */
extern bool mirror_update (struct mirror *mirror,
			   const struct profile *profile, uint64_t deadline);

/* Take the stand-ins away, so that those locations can be named; and give them to the ones that were
   not.  */
extern void mirror_uncover (struct mirror *mirror,
			    const struct profile *profile);
extern void mirror_cover (struct mirror *mirror);

#endif
