/* Refusing outputs that would destroy an input or each other.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_OVERLAP_H
#define CLI_OVERLAP_H 1

#include "output/destination.h"

/* Call argument_error if PLAN has a file that is also another output or one of
   the INPUTS, however it is spelt.  */
extern void overlap_refuse (const struct plan *plan,
			    const struct string_list *inputs);

/* Fail if a folder of the struct plan at CONTEXT would remove or double the
   file at PATH, which is an input, or is part of the baseline.  */
extern bool overlap_check_input (const void *context, const char *path,
				 struct failure *why);
extern bool overlap_check_baseline (const void *context, const char *path,
				    struct failure *why);

/* The same for the other outputs, which have been opened, and the program of -x.  */
extern bool overlap_check_outputs (const struct plan *plan,
				   struct failure *why);

#endif
