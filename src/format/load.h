/* Reading saved profiles.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_LOAD_H
#define FORMAT_LOAD_H 1

#include "input/sum.h"

/* Sum the COUNT files and folders at PATHS into the empty PROFILE.  */
extern bool input_load (const char *const *paths, size_t count,
			const struct input_options *options,
			struct profile *profile, struct binaries *binaries,
			struct failure *why);

#endif
