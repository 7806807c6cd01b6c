/* Tracing how the locations of a profile got their names.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef SYMBOLIZE_TRACE_H
#define SYMBOLIZE_TRACE_H 1

#include "profile/profile.h"

/* If --debug asks for them, list the symbols of the objects of PROFILE, which has
   names, and what each of its addresses was found to be.  */
extern void trace_names (const struct profile *profile);

#endif
