/* Making untrusted text safe to show.
   Copyright (C) 2026 The eu-stackprof authors.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef UTIL_TEXT_SAFE_H
#define UTIL_TEXT_SAFE_H 1

#include "util/system.h"

/* These allocate nothing, as the log must work when memory has run out.  */

/* Return how many bytes at the start of TEXT are valid UTF-8 without
   control characters, line or paragraph separators, or format characters,
   which are invisible and can reorder text.  */
extern size_t text_safe_length (const char *text);

/* Write TEXT to STREAM with each other byte as \xNN.  */
extern void text_print (FILE *stream, const char *text);

#endif
