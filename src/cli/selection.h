/* Saying what the selection has come to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H 1

#include "cli/results.h"

/* Do so if any was asked for, and add that to the profile's account.  */
extern void selection_tell (const struct results *results);

#endif
