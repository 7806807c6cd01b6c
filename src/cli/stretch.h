/* Saying what --time has come to.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CLI_STRETCH_H
#define CLI_STRETCH_H 1

#include "cli/results.h"

/* Do so if it was given, and add that to the profile's account.  */
extern void stretch_tell (const struct results *results);

#endif
