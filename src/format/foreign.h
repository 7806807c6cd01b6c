/* Telling what a file is that -i cannot read.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef FORMAT_FOREIGN_H
#define FORMAT_FOREIGN_H 1

#include "util/system.h"

/* If the first SIZE BYTES of a file, gzipped or not, are those of a format that
   is not ours to read, return what it is and what to do, to follow "'FILE' is ".
   Otherwise return NULL.  */
extern const char *foreign_describe (const unsigned char *bytes, size_t size);

#endif
