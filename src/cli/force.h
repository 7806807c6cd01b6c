/* Keeping output folders from removing or doubling what the same run reads.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_FORCE_H
#define CLI_FORCE_H 1

#include "cli/options.h"

/* Fail if an output of the struct options at CONTEXT would remove or double the file
   at PATH, which is an input, or is part of the baseline.  */
extern bool force_check_input (const void *context, const char *path,
			       struct failure *why);
extern bool force_check_baseline (const void *context, const char *path,
				  struct failure *why);

/* The same for the other outputs, which have been opened, and the program of -x.  */
extern bool force_check_outputs (const struct options *options,
				 struct failure *why);

#endif
