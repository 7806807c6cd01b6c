/* Giving names to the locations of a profile.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef SYMBOLIZE_SYMBOLIZE_H
#define SYMBOLIZE_SYMBOLIZE_H 1

#include "profile/profile.h"

/* Name each location of PROFILE that has no name yet, looking each up once.
   DWARF is read only WITH_LINES.  */
extern void symbolize (struct profile *profile, bool with_lines);

#endif
