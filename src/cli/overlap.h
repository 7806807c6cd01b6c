/* Refusing outputs that would destroy an input or each other.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_OVERLAP_H
#define CLI_OVERLAP_H 1

#include "cli/options.h"

/* Call argument_error if OPTIONS have such an output, however it is spelt.  */
extern void overlap_refuse (const struct options *options);

#endif
