/* A stream that compresses.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_GZIP_H
#define UTIL_GZIP_H 1

#include "util/system.h"

/* Return a stream whose bytes go to TARGET as gzip.  Closing it completes those, and leaves
   TARGET open, with any error.  */
extern FILE *gzip_open (FILE *target);

#endif
