/* Giving names to the locations of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef SYMBOLIZE_SYMBOLIZE_H
#define SYMBOLIZE_SYMBOLIZE_H 1

#include "profile/profile.h"
#include "store/lines.h"

/* Name each location of PROFILE that has no name yet, looking each up once.
   DWARF is read only WITH_LINES.  */
extern void symbolize (struct profile *profile, bool with_lines);

/* Do as lines_find does, but from the names that PROFILE has for LOCATION, as a
   saved one may without the file.  Of too many frames, the outer are kept.  */
extern size_t symbolize_recall (const struct profile *profile,
				uint32_t location,
				struct line_frame frames[LINES_DEPTH_LIMIT]);

/* If --debug asks for them, list the symbols of the objects of PROFILE, which has
   names, and what each of its addresses was found to be.  */
extern void symbolize_trace (const struct profile *profile);

#endif
